"""NumPy's arrays and scalars, in the dialect that `runtime/` describes.

Boards are small, so NumPy's time goes on the call and not on the items. Plain loops beat that.
`library/numpy/` has the public functions, and `array_conversion.py` the way to and from real ones.
"""
