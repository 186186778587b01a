"""Intervals, the frame table and edits. Pure: no files, no database.

The names are those of `__init__.pyi`. They load on first use, as only the frame table needs NumPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
