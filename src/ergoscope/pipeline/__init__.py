"""The stages joined for files: from an input to a recording, and from a result to its files."""
