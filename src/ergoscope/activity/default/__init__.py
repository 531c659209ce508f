"""The default method: a classifier for each stream, fused, then decoded in time."""
