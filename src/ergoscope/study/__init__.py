"""The stored study: a recording, its entries, its edits and its revisions."""
