"""A compiled search takes over the last one's records, and must find no trace of it."""

import gc
import weakref
from random import Random

import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, TicTacToe
from gamesearch.table.table import contents_of
from tests import natural


def position(game, plies, random):
    state = game.initial()
    for _ in range(plies):
        children = [game.play(state, move) for move in game.moves(state)]
        state = random.choice([each for each in children if game.outcome(each) is None] or [state])
    return state


def test_any_order_of_calls_gives_the_answers_and_counts_of_python():
    random = Random(0)
    # The last two share the object route's records, and differ in their keys.
    games = [(ConnectFour(), 32), (TicTacToe(), 2)]
    games += [(natural.load("kayles_growing_tuple").Game(), 3)]
    games += [(natural.load("ultimate_string_board").Game(), 9)]
    for _ in range(60):
        game, plies = random.choice(games)
        state = position(game, plies, random)
        options = {"without": random.choice([(), (), ("history",)])}
        options |= random.choice([{"nodes": 400}, {"nodes": 30}])
        searcher = random.choice([gs.search, gs.solve])
        tables = random.choice([[None, None], [gs.Table(0.1), gs.Table(0.1)]])
        compiled = searcher(game, state, jit=True, table=tables[0], **options)
        assert compiled == searcher(game, state, jit=False, table=tables[1], **options)


RULES = """
import gamesearch as gs
from gamesearch.table.table import contents_of
BONUS, WEIGHTS = 0, [1]
def most(): return 3
class Pile:
    jit, scale = True, 1
    def initial(self): return (9, 0)
    def to_move(self, state): return state[1]
    def moves(self, state): return range(1, min(most(), state[0]) + 1)
    def play(self, state, take): return (state[0] - take, 1 - state[1])
    def outcome(self, state): return None if state[0] else (gs.WIN if state[1] else gs.LOSS)
    def evaluate(self, state): return self.worth(state[0]) + BONUS
    def worth(self, left): return self.scale * WEIGHTS[0] * left
game, state = Pile(), (9, 0)
"""


def test_a_change_between_two_calls_is_seen():
    scope = {"__name__": "rules"}
    exec(RULES, scope)
    values = []
    for change in (
        "pass",
        "BONUS = 100",
        "WEIGHTS[0] = 2",
        "game.scale = 3",
        "state = (10, 0); game.jit = False",
        "state = (8, 0); game.jit = True",
        "game.worth = lambda left: -left",
        "game.evaluate = lambda state: 17",
        "Pile.bounds = lambda self, state: (-4, 4)",
    ):
        exec(change, scope)
        game, state = scope["game"], scope["state"]
        for _ in range(2):
            result = gs.search(game, state, depth=1)
            assert result == gs.search(game, state, depth=1, jit=False), change
            assert result.stats.route == ("numeric" if game.jit else "python")
        values.append(result.value)
    assert len(set(values)) == len(values)


@pytest.mark.parametrize("searcher", [gs.search, gs.solve])
def test_nothing_keeps_a_finished_calls_table_or_callback(searcher):
    def progress(_):
        pass

    table = gs.Table(1)
    searcher(TicTacToe(), table=table, progress=progress, jit=True)
    kept = [weakref.ref(contents_of(table).buckets.memory), weakref.ref(progress)]
    gc.disable()
    try:
        del table, progress
        assert [each() for each in kept] == [None, None]
    finally:
        gc.enable()


class Labelled:
    """Take one to three of nine. Some moves are too large, or too small, to be their own hashes."""

    LABELS = (-5, 1 << 30, 7)

    def initial(self):
        return 9, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        for taken in range(min(3, state[0])):
            yield self.LABELS[taken]

    def play(self, state, move):
        return state[0] - (1 if move < 0 else 3 if move == 7 else 2), 1 - state[1]

    def outcome(self, state):
        return None if state[0] else (gs.WIN if state[1] else gs.LOSS)


@pytest.mark.parametrize("pile", [5, 6, 7, 10])
def test_moves_of_any_size_come_back_from_compiled_code(pile):
    compiled = gs.search(Labelled(), (pile, 0), jit=True)
    assert compiled.stats.route == "numeric"
    assert compiled == gs.search(Labelled(), (pile, 0), jit=False)
    assert compiled.move == Labelled.LABELS[pile % 4 - 1]


@pytest.mark.parametrize("options", [{}, {"weak": True}, {"nodes": 60}, {"without": "quick_wins"}])
def test_a_solve_that_is_watched_makes_the_same_tests(options):
    random, game = Random(3), ConnectFour()
    for _ in range(15):
        state = position(game, 28, random)
        watched = gs.solve(game, state, progress=lambda _: None, jit=False, **options)
        assert watched == gs.solve(game, state, jit=False, **options)
        assert watched == gs.solve(game, state, jit=True, **options)
