"""FSFNet, which reads one face image at a time."""
