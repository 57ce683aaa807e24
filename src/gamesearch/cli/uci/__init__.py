"""The Universal Chess Interface (UCI), by which chess GUIs talk to an engine.

server.py reads the commands, thinking.py runs the search for one `go`, and info.py reports on it.
"""
