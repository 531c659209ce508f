"""A simulated body with known angles, for the demo, the tests and the training of the 2D-to-3D network."""
