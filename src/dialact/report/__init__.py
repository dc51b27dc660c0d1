"""Pages that show conversations: one HTML file each, which needs nothing else to work."""
