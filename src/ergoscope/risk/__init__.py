"""Joint angles, the scoring methods, and exposure over time."""
