"""Text to models and back. No file access and no layout."""
