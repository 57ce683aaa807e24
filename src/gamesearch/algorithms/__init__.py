"""The textbook algorithms, one to a file."""
