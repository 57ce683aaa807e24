"""Model-written games that go out of their way to use the less common parts of Python."""
