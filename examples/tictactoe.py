"""Play tic-tac-toe in the terminal. Try `--coach`, or `--seed 1` to repeat a game."""

import sys

from gamesearch.cli import main

if __name__ == "__main__":
    sys.exit(main(["play", "tic-tac-toe", *sys.argv[1:]]))
