"""The panels for importing and exporting annotation files."""
