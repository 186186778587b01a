"""The steps of an export: naming its files, and writing into copies of the user's own."""
