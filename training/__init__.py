"""Rebuilds the shipped 2D-to-3D network: python -m training.train_pose3d CORPUS."""
