"""Open studies that take edits, and the folder that holds them."""
