"""What the checks make of good answers."""
