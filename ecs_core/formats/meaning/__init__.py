"""From a file's tiers and values to labels."""
