"""Running an analysis in worker processes."""
