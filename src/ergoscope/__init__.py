"""Ergoscope."""
