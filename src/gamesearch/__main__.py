"""`python -m gamesearch` is the `gamesearch` command."""

from gamesearch.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
