"""The stored study: its inputs and edits, and the figures that follow from them."""
