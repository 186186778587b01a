"""From the frames of a video to its shots, tracklets and face videos."""
