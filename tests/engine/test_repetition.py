"""Draws by repetition, and `solve` with cycles, against oracles that follow the rule exactly."""

import contextlib
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import pytest

import gamesearch as gs
from gamesearch.engine.distributed import coordinator, worker
from tests.support.graphs import Graph
from tests.support.wild_graphs import LOOPS, Disguised, Pile, cyclic_graph, earlier, endless_values


@dataclass(frozen=True)
class Repeating(Graph):
    draw_by_repetition: int = 3

    def evaluate(self, node):
        return node % 5 - 2


class Named(Repeating):
    """Its keys are strings, which a table has to number."""

    def key(self, node):
        return f"node number {node}"


def repeating(graph, limit=3, kind=Repeating):
    return kind(graph.children, graph.players, graph.values, limit)


def walk(game, root, rng):
    """The earlier states and the last one of a random game that has not ended."""
    states = [root]
    for _ in range(rng.randrange(9)):
        after = rng.choice(game.children[states[-1]] or [root])
        if game.children[after] and states.count(after) < game.draw_by_repetition - 1:
            states.append(after)
    return states[:-1], states[-1]


def move_values(game, history, state):
    """What each move is truly worth. Best play visits no state twice, so only those matter that
    end the game at their next visit."""
    counts = Counter([*history, state])
    draws = {node for node, count in counts.items() if count >= game.draw_by_repetition - 1}
    ended = replace(
        game,
        children=tuple(() if at in draws else each for at, each in enumerate(game.children)),
        values=tuple(0 if at in draws else each for at, each in enumerate(game.values)),
    )
    return [earlier(endless_values(ended, child)[child]) for child in game.children[state]]


def by_the_rule(game, states):
    """The same value, by following every line with its history. It suits only tiny games."""
    state = states[-1]
    if states.count(state) >= game.draw_by_repetition:
        return 0
    if not game.children[state]:
        return game.values[state]
    values = [earlier(by_the_rule(game, [*states, child])) for child in game.children[state]]
    return (min if game.players[state] else max)(values)


def test_the_oracle_agrees_with_the_rule_itself():
    for seed in range(60):
        game = repeating(cyclic_graph(seed, 5), 2 + seed % 2)
        if game.children[0]:
            history, state = walk(game, 0, random.Random(seed))
            best = (min if game.players[state] else max)(move_values(game, history, state))
            assert best == by_the_rule(game, [*history, state])


def assert_real(result, values, maximising):
    truth = (max if maximising else min)(values)
    if result.solved:
        assert result.value == truth == values[result.move]
    elif result.value > 10**9:
        assert values[result.move] >= result.value and (maximising or truth >= result.value)
    elif result.value < -(10**9):
        assert values[result.move] <= result.value and (not maximising or truth <= result.value)
    else:
        assert result.winner is None


@pytest.mark.parametrize("selective", [False, True])
@pytest.mark.parametrize("limit", [2, 3])
def test_a_win_or_a_solution_is_real_whatever_the_table_holds(limit, selective):
    kinds = Counter()
    for seed in range(80):
        game, rng = repeating(cyclic_graph(seed, 16), limit), random.Random(seed)
        table, tablebase = gs.Table(0.01), None
        for root in filter(game.children.__getitem__, rng.sample(range(16), 8)):
            history, state = walk(game, root, rng)
            with contextlib.suppress(gs.LimitError):
                gs.solve(game, root, table=table, nodes=100)
            options = {"depth": rng.randint(1, 12), "table": table, "selective": selective}
            result = gs.search(game, state, history=history, **options)
            assert_real(result, move_values(game, history, state), game.players[state] == 0)
            kinds[result.solved, abs(result.value) > 10**9] += 1
            if (alone := gs.search(game, state, **options)).solved:
                tablebase = gs.tabulate(game, state)
                assert alone.value == tablebase.value(state)
    assert min(kinds[True, True], kinds[True, False], kinds[False, False]) > 10


@pytest.mark.parametrize("kind", [Repeating, Named])
def test_both_paths_do_the_same_work(kind):
    game, rng = repeating(LOOPS, kind=kind), random.Random(0)
    tables = {False: gs.Table(0.1), True: gs.Table(0.1)}
    for root in filter(game.children.__getitem__, range(0, len(game.children), 3)):
        history, state = walk(game, root, rng)
        options = {"history": history, "depth": rng.randint(1, 9), "selective": root % 2 == 0}
        python, compiled = (
            gs.search(game, state, jit=jit, table=table, **options) for jit, table in tables.items()
        )
        assert python == compiled
        threaded = gs.search(game, state, jit=True, threads=2, **options)
        assert_real(threaded, move_values(game, history, state), game.players[state] == 0)
    assert compiled.stats.route == ("numeric" if kind is Repeating else "object")


def test_analyze_gives_each_move_a_real_value():
    solved = 0
    for seed in range(100):
        game = repeating(cyclic_graph(seed, 10))
        if game.children[0]:
            history, state = walk(game, 0, random.Random(seed))
            values = move_values(game, history, state)
            for result in gs.analyze(game, state, history=history, depth=8):
                solved += result.solved
                assert not result.solved or result.value == values[result.move]
                assert result.value < 10**9 or values[result.move] >= result.value
    assert solved > 50


# Player 0 wins only by way of node 1, or may settle for -1.
DETOUR = Repeating(((1, 3), (2,), (), ()), (0, 1, 0, 0), (0, 0, gs.WIN, -1))


@pytest.mark.parametrize("without", [(), ["table"], ["win_distance"]], ids=str)
def test_a_return_is_a_draw_and_certain_only_the_last_time(without):
    def found(history):
        result = gs.search(DETOUR, history=history, depth=4, without=without)
        return result.value, result.solved, result.line

    assert found([]) == (gs.WIN - 2, True, (0, 0))
    assert found([1]) == (0, False, (0,))
    assert found([1, 1]) == (0, True, (0,))
    assert found([0, 0])[:2] == (0, True)


def test_the_history_is_seen_at_the_depth_limit_and_by_deepen():
    assert gs.search(DETOUR, history=[1], depth=1).value == 0 != gs.search(DETOUR, depth=1).value
    assert [each.value for each in gs.deepen(DETOUR, history=[1], depth=3)] == [0, 0, 0]


def test_with_no_limit_a_small_drawn_game_ends():
    game = Repeating(((1, 2), (0,), ()), (0, 1, 0), (0, 0, gs.LOSS))
    assert (gs.search(game).value, gs.search(game).move) == (0, 0)


def test_a_certain_draw_whose_number_is_forgotten_spoils_no_proof(monkeypatch):
    """Node 1 leads to a win, but is a certain draw. The way to it is long, and the table tiny."""
    monkeypatch.setattr("gamesearch.engine.job.GROWING", (0.001,))
    chain = [(node + 1,) for node in range(3, 29)]
    children = ((3,), (2,), (), *chain, (1,))
    game = Named(children, (0,) * 30, (0, 0, gs.WIN, *[0] * 27))
    assert gs.search(game, depth=40).plies == 29
    assert gs.search(game, history=[1, 1], depth=40).winner is None


@pytest.mark.parametrize("member", [True, False, None, 0, "threefold", lambda self, state: False])
def test_another_member_of_that_name_changes_nothing(member):
    kind = type("Other", (Pile,), {"draw_by_repetition": member})
    assert gs.search(kind(), history=[(8, 1)]) == gs.search(Pile())


@pytest.mark.parametrize("history", [3, "12", iter([1]), ["e2e4"]])
def test_a_history_that_is_not_states_is_refused(history):
    with pytest.raises(gs.OptionError, match="history must be a list"):
        gs.search(DETOUR, history=history)


def test_states_with_no_key_are_refused():
    game = Disguised(DETOUR, None)
    game.draw_by_repetition, game.initial = 3, lambda: [iter(())]
    with pytest.raises(gs.GameError, match="`draw_by_repetition` needs"):
        gs.search(game)


@pytest.mark.parametrize("weak", [False, True])
def test_solve_finds_every_win_in_graphs_with_cycles(weak, jit):
    wins = refusals = 0
    for seed in range(120 if jit else 16):
        game, root = (LOOPS, 4 * seed) if jit else (cyclic_graph(seed, 30), 0)
        truth = endless_values(game, root)[root]
        try:
            result = gs.solve(game, root, weak=weak, without=["quick_wins"], jit=jit)
        except gs.LimitError as error:
            assert abs(truth) < 10**9 and "tabulate" in str(error)
            refusals += 1
            continue
        assert result.solved and (result.value * truth >= 0 if weak else result.value == truth)
        wins += abs(truth) > 10**9
    assert wins > 3 and refusals > 1


class Hunt:
    """Two hunters, one moving at a time, and a runner, on a square grid. Each may stand still."""

    def __init__(self, size):
        self.size = size

    def initial(self):
        return 0, 1, self.size * self.size - 1, 0

    def to_move(self, state):
        return state[3]

    def moves(self, state):
        for piece in (2,) if state[3] else (0, 1):
            yield piece, state[piece]
            row, column = divmod(state[piece], self.size)
            for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
                if 0 <= row + down < self.size and 0 <= column + right < self.size:
                    yield piece, state[piece] + down * self.size + right

    def play(self, state, move):
        return (*gs.bits.replace(state, *move)[:3], 1 - state[3])

    def outcome(self, state):
        return gs.WIN if state[2] == state[0] or state[2] == state[1] else None


def test_solve_finds_the_true_distance_of_a_long_chase(jit):
    game = Hunt(7 if jit else 4)
    result, truth = gs.solve(game, jit=jit), gs.tabulate(game, jit=jit)[game.initial()]
    assert result.plies == truth.plies > 12
    assert gs.solve(game, game.play(game.initial(), result.move), jit=jit).plies == truth.plies - 1


def test_solve_with_cycles_on_an_executor(monkeypatch):
    monkeypatch.setattr(coordinator, "JOB", worker.Allowance(seconds=60, nodes=10**6))
    with ThreadPoolExecutor(2) as executor:
        assert gs.solve(Hunt(4), executor=executor).plies == gs.solve(Hunt(4)).plies
        with pytest.raises(gs.LimitError, match="tabulate"):
            gs.solve(Graph(((0,),), (0,), (0,)), executor=executor)
