"""Decoding to timed, upright frames; hiding people in them; encoding."""
