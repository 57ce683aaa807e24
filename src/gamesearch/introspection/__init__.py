"""Looking into users' code and objects: what the rules reach, and what it holds."""
