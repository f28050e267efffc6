"""Architecture rules. They read what a source means, not what is drawn, and are off unless configured."""
