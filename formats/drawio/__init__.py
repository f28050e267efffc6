"""The Document, which is draw.io's own model, with its XML and links."""
