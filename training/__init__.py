"""Rebuilds the shipped lifter: python -m training.train_lifter CORPUS."""
