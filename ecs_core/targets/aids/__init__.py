"""The review aids: the queue, learning from corrections, and the scatter check."""
