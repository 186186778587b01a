"""Delimited text: ELAN's exports, CSV with a header, BORIS and a model's predictions."""
