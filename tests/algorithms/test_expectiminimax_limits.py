"""`expectiminimax` with limits, and with a table."""

import copy
import pickle
import random
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import pytest

import gamesearch as gs
from gamesearch import CHANCE, LOSS, WIN
from gamesearch.games import Pig
from gamesearch.result import winning_side
from tests.support.wild_graphs import DICE, DiceGraph, dice_graph, expected

DEPTHS = (None, 0, 1, 2, 3, 4, 5, 6, 9)
WINS = (10**9, 1, 50)


@dataclass(frozen=True)
class Boxed:
    """A graph whose states are lists, which only the object route takes."""

    graph: DiceGraph

    def initial(self):
        return [0]

    def to_move(self, box):
        return self.graph.to_move(box[0])

    def moves(self, box):
        return self.graph.moves(box[0])

    def chances(self, box):
        return self.graph.chances(box[0])

    def play(self, box, move):
        return [self.graph.play(box[0], move)]

    def outcome(self, box):
        return self.graph.outcome(box[0])

    def evaluate(self, box):
        return self.graph.evaluate(box[0])


LINES = [[4 * row + column for column in range(4)] for row in range(4)]
COLUMNS = [[4 * row + column for row in range(4)] for column in range(4)]
SLIDES = [LINES, [line[::-1] for line in LINES], COLUMNS, [line[::-1] for line in COLUMNS]]


class Game2048:
    """A state is the 16 tiles, and whether a new one is about to appear."""

    def initial(self):
        return (2, 0, 0, 0, 4, 2, 0, 0, 8, 4, 0, 0, 32, 16, 8, 2), False

    def to_move(self, state):
        return CHANCE if state[1] else 0

    def moves(self, state):
        return [way for way in range(4) if self.play(state, way)[0] != state[0]]

    def chances(self, state):
        free = [cell for cell in range(16) if not state[0][cell]]
        return [((cell, tile), p / len(free)) for cell in free for tile, p in ((2, 0.9), (4, 0.1))]

    def play(self, state, move):
        tiles = list(state[0])
        if state[1]:
            tiles[move[0]] = move[1]
            return tuple(tiles), False
        for line in SLIDES[move]:
            waiting = [tiles[cell] for cell in line if tiles[cell]]
            for cell in line:
                tiles[cell] = waiting.pop(0) if waiting else 0
                if waiting and waiting[0] == tiles[cell]:
                    tiles[cell] += waiting.pop(0)
        return tuple(tiles), True

    def outcome(self, state):
        return None if state[1] or 0 in state[0] or self.moves(state) else 0

    def evaluate(self, state):
        return sum(cell * tile for cell, tile in enumerate(state[0])) + 20 * state[0].count(0)


def answer(result):
    """All but the counts. An average is a class of its own, which `==` sees.

    These graphs' opponents take no regular turns, so a table may hide that there are several.
    """
    return replace(result, stats=gs.Stats(), winner=winning_side(result), _lost_to_several=False)


def with_cycles(game, rng):
    children = [[rng.choice((c, c, rng.randrange(12))) for c in each] for each in game.children]
    return replace(game, children=tuple(map(tuple, children)))


@pytest.mark.parametrize("megabytes", [0.0003, 0.1])
@pytest.mark.parametrize("endings", [(WIN, LOSS, 0, 2), (WIN, WIN, 1), (1, 2, 9, -1), (-1, -2)])
def test_a_table_changes_nothing_but_the_counts(megabytes, endings):
    hits = 0
    for seed in range(30):
        rng, game, depths = random.Random(seed), dice_graph(seed, 12, endings=endings), DEPTHS
        if seed % 2:
            game, depths = with_cycles(game, rng), DEPTHS[1:-1]
        table, win = gs.Table(megabytes), rng.choice(WINS)
        for _ in range(20):
            node, depth = rng.randrange(12), rng.choice(depths)
            result = gs.expectiminimax(game, node, depth=depth, win=win, table=table)
            assert answer(result) == answer(gs.expectiminimax(game, node, depth=depth, win=win))
            truth = float(expected(game, node, depth, win))
            assert result.value == pytest.approx(truth, rel=0, abs=1e-6)
            hits += result.stats.table_hits
    assert hits > 100


@pytest.mark.parametrize("route", ["numeric", "object"])
def test_both_routes_do_what_python_does(route):
    game, rng = DICE if route == "numeric" else Boxed(DICE), random.Random(1)
    tables = {jit: gs.Table(8) for jit in (False, True)}
    for _ in range(300):
        node = rng.randrange(len(DICE.children))
        state, options = node if game is DICE else [node], {"depth": rng.choice(DEPTHS[1:])}
        options |= rng.choice([{}, {"nodes": rng.randrange(40)}])
        python, compiled = (
            gs.expectiminimax(game, state, table=tables[jit], jit=jit, **options) for jit in tables
        )
        assert python == compiled and compiled.stats.route == route
        assert answer(compiled) == answer(gs.expectiminimax(DICE, node, depth=compiled.depth))


def attempt(searcher, *arguments, **options):
    with suppress(gs.GameError):  # It has met chance.
        return answer(searcher(*arguments, **options))
    return None


def test_a_table_may_be_shared_with_other_searchers_and_another_win():
    for seed in range(60):
        rng, game, table = random.Random(seed), dice_graph(seed, 12), gs.Table(0.1)
        for _ in range(15):
            searcher, options = rng.choice(
                [(gs.alphabeta, {}), *((gs.expectiminimax, {"win": win}) for win in WINS)]
            )
            node, options["depth"] = rng.randrange(12), rng.choice(DEPTHS)
            alone = attempt(searcher, game, node, **options)
            shared = attempt(searcher, game, node, table=table, **options)
            if searcher is gs.expectiminimax:
                assert shared == alone
            elif shared:  # A table can let it prune a throw that it would otherwise meet.
                assert shared.value == pytest.approx(float(expected(game, node, options["depth"])))


# Settle for 1, or go on to a throw for 2 or 4. Nodes 3 and 5 are a throw for a win or 4.
SAFE = DiceGraph(
    ((1, 2), (), (4, 6), (5,), (), (7, 6), (), ()),
    (1, 0, CHANCE, 0, 0, CHANCE, 0, 0),
    (0, 1, 0, 0, 2, 0, 4, WIN),
    ((), (), (0.5, 0.5), (), (), (0.5, 0.5), (), ()),
)


@pytest.mark.parametrize("how", ["file", "pickle", "copy"])
def test_a_saved_table_keeps_its_win_and_its_sure_winners(how, tmp_path):
    table = gs.Table(0.1)
    for node in 0, 3:
        gs.expectiminimax(SAFE, node, win=10, table=table)
    if how == "file":
        table.save(tmp_path / "dice.table")
        table = gs.Table.load(tmp_path / "dice.table", SAFE)
    else:
        table = pickle.loads(pickle.dumps(table)) if how == "pickle" else copy.deepcopy(table)

    assert gs.expectiminimax(SAFE, 3, win=20, table=table).value == 12
    for searcher in gs.alphabeta, gs.solve, gs.search:
        with pytest.raises(gs.GameError, match="cannot handle chance"):
            searcher(SAFE, 3, table=table)
    result = gs.expectiminimax(SAFE, 3, win=10, table=table)
    assert (result.value, result.stats.table_hits) == (7, 1)
    result = gs.expectiminimax(SAFE, win=10, table=table)
    assert (result.value, result.winner, result.stats.table_hits) == (1, 0, 1)


def test_a_table_spares_most_of_2048():
    plain, kept = (gs.expectiminimax(Game2048(), depth=5, table=t) for t in (None, gs.Table(8)))
    assert answer(plain) == answer(kept)
    assert 2 * kept.stats.nodes < plain.stats.nodes


def test_a_node_limit_gives_the_deepest_search_that_fits():
    passes = [gs.expectiminimax(Pig(), depth=depth, jit=False) for depth in range(1, 8)]
    spent = 0
    for last, following in pairwise(passes):
        spent += last.stats.nodes
        for nodes in spent, spent + following.stats.nodes - 1:
            result = gs.expectiminimax(Pig(), nodes=nodes, jit=False)
            assert answer(result) == answer(last)
            assert result.stats.nodes == nodes


def test_there_is_always_a_move(jit):
    stop = threading.Event()
    stop.set()
    for limit in {"seconds": 0}, {"nodes": 0}, {"stop": stop}:
        result = gs.expectiminimax(DICE, START, jit=jit, table=gs.Table(1), **limit)
        assert result.move is not None
        assert answer(result) == answer(gs.expectiminimax(DICE, START, depth=1))


START = next(
    node
    for node, player in enumerate(DICE.players)
    if player == 0 and not gs.expectiminimax(DICE, node, depth=2).solved
)


def test_seconds_end_a_game_that_has_no_end():
    result = gs.expectiminimax(Pig(), seconds=0.05, jit=False)
    assert answer(result) == answer(gs.expectiminimax(Pig(), depth=result.depth, jit=False))


def test_deepening_ends_at_the_depth_or_when_the_game_is_solved():
    assert gs.expectiminimax(Pig(), depth=3, seconds=1000, jit=False).depth == 3
    result = gs.expectiminimax(SAFE, seconds=1000)
    assert (result.value, result.solved, result.depth) == (1, True, 2)
    assert gs.expectiminimax(SAFE, 7, nodes=5).value == WIN


def test_progress_sees_each_depth_and_may_stop_the_search():
    stop, seen = threading.Event(), []

    def watch(result):
        seen.append(result.depth)
        if result.depth == 4:
            stop.set()

    assert gs.expectiminimax(Pig(), stop=stop, progress=watch, jit=False).depth == 4
    assert sorted(set(seen)) == [1, 2, 3, 4]


def test_a_stopped_search_leaves_the_table_right():
    table = gs.Table(1)
    for nodes in range(0, 400, 7):
        result = gs.expectiminimax(Pig(12), nodes=nodes, table=table, jit=False)
    assert result.depth > 6
    assert answer(result) == answer(gs.expectiminimax(Pig(12), depth=result.depth, jit=False))


@pytest.mark.parametrize(
    "option", [{"seconds": -1}, {"nodes": 1.5}, {"stop": True}, {"progress": 1}, {"table": {}}]
)
def test_bad_options(option):
    with pytest.raises(gs.OptionError, match=next(iter(option))):
        gs.expectiminimax(SAFE, **option)
