"""What tests share: games, oracles that use no code of the library, and fuzzers."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
