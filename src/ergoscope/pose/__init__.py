"""From frames to tracked 3D skeletons and head regions."""
