"""The textbook algorithms, one to a file or folder."""
