"""Settings, sources, safe delivery and history: the only code that writes files."""
