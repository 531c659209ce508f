"""The live mode: its sources, its loop and its links to a robot cell."""
