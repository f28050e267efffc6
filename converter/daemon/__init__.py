"""Following a folder: events, then settled paths, then builds. Events are hints; the disk is the truth."""
