"""One against several: a runner makes for the exit of a maze, and two chasers close in.

The runner is player 0 and maximises. The chasers are players 1 and 2, so both minimise, one after
the other. Alpha-beta needs nothing new for that: its window passes through the first chaser's
move to the second's, and it gives minimax's answer from far fewer nodes.
"""

from typing import NamedTuple

import gamesearch as gs

MAZE = """\
###########
#....R....#
#.##.#.##.#
#.........#
#.##.#.##.#
#E...#.1.2#
###########"""
CELLS = MAZE.replace("\n", "")
WIDTH = MAZE.index("\n")
EXIT = CELLS.index("E")
STEPS = {-WIDTH: "up", WIDTH: "down", -1: "left", 1: "right"}
OPEN_STEPS = [
    [] if mark == "#" else [step for step in STEPS if CELLS[cell + step] != "#"]
    for cell, mark in enumerate(CELLS)
]


class Chase(NamedTuple):
    places: tuple[int, int, int]
    """The cells of the runner and the two chasers."""
    player: int


class MazeChase:
    def initial(self):
        return Chase((CELLS.index("R"), CELLS.index("1"), CELLS.index("2")), 0)

    def to_move(self, state):
        return state.player

    def moves(self, state):
        return OPEN_STEPS[state.places[state.player]]

    def play(self, state, step):
        places = gs.bits.replace(state.places, state.player, state.places[state.player] + step)
        return Chase(places, (state.player + 1) % 3)

    def outcome(self, state):
        runner, first, second = state.places
        if runner in (first, second):
            return gs.LOSS
        return gs.WIN if runner == EXIT else None

    def evaluate(self, state):
        runner, first, second = state.places
        return min(distance(runner, first), distance(runner, second)) - 2 * distance(runner, EXIT)

    def move_name(self, state, step):
        return STEPS[step]

    def render(self, state):
        cells = ["." if mark in "R12" else mark for mark in CELLS]
        for mark, place in zip("R12", state.places, strict=True):
            cells[place] = mark
        return "\n".join("".join(cells[at : at + WIDTH]) for at in range(0, len(cells), WIDTH))


def distance(a, b):
    return abs(a // WIDTH - b // WIDTH) + abs(a % WIDTH - b % WIDTH)


def main():
    game = MazeChase()
    start = game.initial()
    print(game.render(start), end="\n\n")

    for searcher in gs.minimax, gs.alphabeta:
        result = searcher(game, depth=12)
        step = game.move_name(start, result.move)
        print(f"{searcher.__name__:>9}: {step}, value {result.value}, {result.stats.nodes:,} nodes")

    # They can all walk in circles, so only retrograde analysis can see to the end.
    result = gs.tabulate(game)[start]
    verdict = "the runner escapes" if result.winner == 0 else "the runner is caught"
    verdict = (
        "the chase never ends" if result.winner is None else f"{verdict} in {result.plies} plies"
    )
    print(f" tabulate: {game.move_name(start, result.move)}, and {verdict}")


if __name__ == "__main__":
    main()
