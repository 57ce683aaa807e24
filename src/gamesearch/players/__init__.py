"""Players: anything that is called with a game and a state, and returns a move."""
