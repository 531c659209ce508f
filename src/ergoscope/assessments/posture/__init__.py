"""What the methods that score each frame's posture share."""
