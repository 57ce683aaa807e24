"""The part of NumPy that board games use, on top of `arrays/`."""
