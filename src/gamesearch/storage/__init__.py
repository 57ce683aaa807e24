"""The files of tables and tablebases, and the signature by which a file knows its game."""
