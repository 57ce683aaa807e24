"""More games, with the everyday habits of course work, tutorials and hobby engines."""
