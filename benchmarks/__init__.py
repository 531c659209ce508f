"""Speed and accuracy studies. Run one with `python -m benchmarks.NAME DATA`, from the repository's root."""
