"""What the body does, whatever the method: angles, stance, muscle use, lifts and cycles."""
