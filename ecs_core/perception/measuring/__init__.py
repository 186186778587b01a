"""What the face networks find in a single frame."""
