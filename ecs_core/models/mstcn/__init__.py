"""MS-TCN++, which reads gaze over time."""
