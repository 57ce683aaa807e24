"""The searchers that choose their own techniques: search, deepen, solve and analyze."""
