"""The steps of an import: reading files, matching them to videos, and planning the changes."""
