"""ELAN's own XML files."""
