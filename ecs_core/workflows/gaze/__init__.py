"""What the Gaze page works on: gaze points, their clusters, and what counts as contact."""
