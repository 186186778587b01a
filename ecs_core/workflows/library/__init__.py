"""The videos of a workspace: their files, their analyses, and how far each has got."""
