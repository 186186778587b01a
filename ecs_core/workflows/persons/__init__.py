"""Grouping tracklets into persons, and correcting that grouping."""
