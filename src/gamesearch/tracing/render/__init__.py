"""A trace as text, SVG, DOT or an HTML page."""
