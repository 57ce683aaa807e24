"""The parts of `spiral_gui.py`."""
