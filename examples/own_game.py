"""A game of your own, from plain Python to compiled: `python examples/own_game.py`.

In Domineering, player 0 lays dominoes upright and player 1 lays them flat. Whoever has no room
for one loses.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import gamesearch as gs
from gamesearch import bits


@dataclass(frozen=True)
class Domineering:
    """A state is a bit for each covered cell. A move is a domino's top or left cell."""

    size: int = 5

    jit = True  # The one line that compiles the search.

    def initial(self) -> int:
        return 0

    def to_move(self, covered: int) -> int:
        return bits.popcount(covered) // 2 % 2

    def moves(self, covered: int) -> Iterator[int]:
        return bits.set_bits(self.places(covered, self.to_move(covered)))

    def play(self, covered: int, cell: int) -> int:
        return covered | 1 << cell | 1 << cell + self.step(self.to_move(covered))

    def outcome(self, covered: int) -> int | None:
        player = self.to_move(covered)
        if self.places(covered, player):
            return None
        return gs.LOSS if player == 0 else gs.WIN

    # The rest is optional: an estimate, a hint for the engine, and text for people.

    def evaluate(self, covered: int) -> int:
        return bits.popcount(self.places(covered, 0)) - bits.popcount(self.places(covered, 1))

    def priority(self, covered: int, cell: int) -> int:
        lead = self.evaluate(self.play(covered, cell))
        return lead if self.to_move(covered) == 0 else -lead

    def move_name(self, covered: int, cell: int) -> str:
        return f"{'abcdefg'[cell % self.size]}{cell // self.size + 1}"

    def render(self, covered: int) -> str:
        cells = ["#" if covered >> cell & 1 else "." for cell in range(self.size**2)]
        rows = [cells[row * self.size :][: self.size] for row in range(self.size)]
        lines = [f"{number} {' '.join(row)}" for number, row in enumerate(rows, start=1)]
        return "\n".join([f"  {' '.join('abcdefg'[: self.size])}", *lines])

    # Helpers need no decorator, and what depends only on `size` is worked out while compiling.

    def step(self, player: int) -> int:
        return self.size if player == 0 else 1

    def places(self, covered: int, player: int) -> int:
        """The cells where one of the player's dominoes can start."""
        board = (1 << self.size**2) - 1
        last_column = board // ((1 << self.size) - 1) << self.size - 1
        free = board & ~covered
        starts = free & free >> self.step(player)
        return starts if player == 0 else starts & ~last_column


def main() -> None:
    game = Domineering()
    gs.check_game(game, jit=False)

    plain = gs.alphabeta(game, depth=7, jit=False)
    print("In Python:", plain)
    compiled = gs.alphabeta(game, depth=7)
    print("Compiled: ", compiled)
    print(f"The same answer, {plain.stats.seconds / compiled.stats.seconds:.0f} times as fast.")

    print("Solved:   ", gs.solve(game))


if __name__ == "__main__":
    main()
