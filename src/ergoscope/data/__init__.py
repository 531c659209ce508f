"""Validated types over NumPy arrays, and the arithmetic that every stage shares."""
