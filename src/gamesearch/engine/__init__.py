"""The searchers that combine many techniques, and use a game's hints.

`search/` finds the best move within limits, `solve/` proves a value, `distributed/` spreads a solve
over an executor, and analyze.py rates every move. The other files are what they share.
"""
