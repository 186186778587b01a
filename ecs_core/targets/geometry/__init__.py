"""From gaze rays to gaze points, and maps and regions of those points."""
