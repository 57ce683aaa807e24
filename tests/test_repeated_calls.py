"""A compiled search takes over the last one's records, and must find no trace of it."""

import gc
import weakref
from random import Random

import natural
import pytest

import gamesearch as gs
from gamesearch.games import ConnectFour, TicTacToe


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


@pytest.mark.parametrize("searcher", [gs.search, gs.solve])
def test_nothing_keeps_a_finished_calls_table_or_callback(searcher):
    def progress(_):
        pass

    table = gs.Table(1)
    searcher(TicTacToe(), table=table, progress=progress, jit=True)
    kept = [weakref.ref(table._contents.buckets.memory), weakref.ref(progress)]
    gc.disable()
    try:
        del table, progress
        assert [each() for each in kept] == [None, None]
    finally:
        gc.enable()
