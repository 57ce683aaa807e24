"""`banked_score` and `without_score`, against plain memoised minimax."""

from dataclasses import dataclass, replace
from functools import cache
from random import Random

import pytest

import gamesearch as gs
from gamesearch.games import Kalah

OFF = ["banked_score"]


def oracle(game):
    @cache
    def value(state):
        outcome = game.outcome(state)
        if outcome is not None:
            return outcome
        values = [value(game.play(state, move)) for move in game.moves(state)]
        best = min(values) if game.to_move(state) else max(values)
        return best - (best > 10**9) + (best < -(10**9))

    return value


def positions(game, plies, count):
    random, found = Random(1), []
    while len(found) < count:
        state = game.initial()
        for _ in range(plies):
            if game.outcome(state) is None:
                state = game.play(state, random.choice(list(game.moves(state))))
        if game.outcome(state) is None:
            found.append(state)
    return found


BOXES = [
    frozenset({("h", x, y), ("h", x, y + 1), ("v", x, y), ("v", x + 1, y)})
    for x in range(3)
    for y in range(2)
]
EDGES = sorted(frozenset().union(*BOXES))


@dataclass(frozen=True)
class Sheet:
    drawn: frozenset = frozenset()
    player: int = 0
    scores: tuple = (0, 0)


class Dots:
    """Dots and boxes, with no `key`."""

    box, komi = 1, 0

    def initial(self):
        return Sheet()

    def to_move(self, sheet):
        return sheet.player

    def moves(self, sheet):
        return [edge for edge in EDGES if edge not in sheet.drawn]

    def play(self, sheet, edge):
        drawn, scores = sheet.drawn | {edge}, list(sheet.scores)
        closed = sum(edge in box and box <= drawn for box in BOXES)
        scores[sheet.player] += self.box * closed
        return Sheet(drawn, sheet.player if closed else 1 - sheet.player, tuple(scores))

    def outcome(self, sheet):
        return self.banked_score(sheet) - self.komi if len(sheet.drawn) == len(EDGES) else None

    def banked_score(self, sheet):
        return sheet.scores[0] - sheet.scores[1]

    def without_score(self, sheet):
        return replace(sheet, scores=(0, 0))


def dots(**settings):
    game = Dots()
    vars(game).update(settings)
    return game


class SuddenDeath(Dots):
    """Whoever draws the last edge but one, and leaves the first edge, loses at once."""

    without_score = Dots.without_score

    def outcome(self, sheet):
        if self.moves(sheet) == EDGES[:1]:
            return gs.LOSS if sheet.player else gs.WIN
        return super().outcome(sheet)


CASES = {
    "kalah": (Kalah(3, 3), 3),
    "empty capture": (Kalah(4, 2, empty_capture=True), 6),
    "dots": (Dots(), 8),
    "fractions": (dots(box=0.25, komi=0.5), 9),
    "sudden death": (SuddenDeath(), 9),
}


@pytest.mark.parametrize(("game", "plies"), CASES.values(), ids=CASES)
def test_values_lines_and_signs_are_those_of_minimax(game, plies):
    value, table = oracle(game), gs.Table(0.05)
    for state in positions(game, plies, 6):
        weak = gs.solve(game, state, weak=True, table=table, jit=False).value
        assert (weak > 0, weak < 0) == (value(state) > 0, value(state) < 0)
        result = gs.solve(game, state, table=table, jit=False)
        assert result.value == value(state)
        end = gs.replay(game, result.line, state)
        assert game.outcome(end) == result.value or result.plies == len(result.line)


@pytest.mark.parametrize(("game", "plies"), [(Kalah(4, 3), 5), (Dots(), 7)], ids=["kalah", "dots"])
def test_the_hint_saves_nodes_and_compiles_to_the_same_counts(game, plies):
    [state] = positions(game, plies, 1)
    hinted, plain = (gs.solve(game, state, jit=False, without=names) for names in ((), OFF))
    assert hinted.value == plain.value
    assert hinted.stats.nodes < plain.stats.nodes
    for expected, names in ((hinted, ()), (plain, OFF)):
        compiled = gs.solve(game, state, jit=True, without=names)
        assert (compiled, compiled.stats.nodes) == (expected, expected.stats.nodes)
        assert compiled.stats.route == ("numeric" if isinstance(game, Kalah) else "object")


def test_one_table_serves_every_searcher_and_every_score():
    game, table, random = Kalah(3, 2), gs.Table(1), Random(2)
    value = oracle(game)
    searchers = [
        lambda state: gs.solve(game, state, table=table, jit=False),
        lambda state: gs.solve(game, state, table=table, jit=False, without=OFF),
        lambda state: gs.search(game, state, depth=60, table=table, jit=False),
        lambda state: gs.alphabeta(game, state, table=table, jit=False),
    ]
    for state in positions(game, 2, 8) + positions(game, 5, 20):
        for each in (state, game.without_score(state)):
            assert random.choice(searchers)(each).value == value(each)


def majority(self, state):
    """The game ends as soon as one store has more than half of the seeds."""
    stores = [self.side(state, player)[-1] for player in (0, 1)]
    if max(stores) > self.pits * self.seeds:
        return stores[0] - stores[1]
    return Kalah.outcome(self, state)


class Majority(Kalah):
    outcome = majority


class Doubled(Kalah):
    """A rule is changed through a helper."""

    def _in_pits(self, side):
        return 0


class Wrapper:
    def __init__(self, game):
        self.game = game

    def __getattr__(self, name):
        return getattr(self.game, name)


class MajorityWrapper(Wrapper):
    def outcome(self, state):
        return majority(self.game, state)


class Talkative(Kalah):
    def render(self, state):
        return self.greeting()

    def greeting(self):
        return "hello"


class Farkle(Dots):
    """A game from before the hint, in which the names mean something else."""

    def banked_score(self, sheet, player=0, /, *, rounds):
        raise AssertionError

    def outcome(self, sheet):
        return None if self.moves(sheet) else sheet.scores[0]


@pytest.mark.parametrize(
    ("game", "is_used"),
    [
        (Majority(3, 3), False),
        (Doubled(3, 3), False),
        (MajorityWrapper(Kalah(3, 3)), False),
        (dots(outcome=lambda s: s.scores[0] ** 2 if len(s.drawn) == len(EDGES) else None), False),
        (Farkle(), False),
        (Wrapper(Kalah(3, 3)), True),
        (Talkative(3, 3), True),
    ],
    ids=lambda value: value if isinstance(value, bool) else type(value).__name__,
)
def test_the_hint_is_inherited_only_with_the_rules(game, is_used):
    states = positions(game, 9, 3) if isinstance(game, Dots) else positions(game, 1, 3)
    hinted, plain = (
        [gs.solve(game, state, jit=False, without=names) for state in states] for names in ((), OFF)
    )
    assert [result.value for result in hinted] == list(map(oracle(game), states))
    assert ([r.stats.nodes for r in hinted] != [r.stats.nodes for r in plain]) == is_used


class Ending(Dots):
    def __init__(self, end):
        self.end = end

    def outcome(self, sheet):
        return self.end(self.banked_score(sheet), not self.moves(sheet), sheet.scores)

    without_score = Dots.without_score


FAULTS = {
    "win": Ending(lambda lead, full, _: gs.WIN * ((lead > 0) - (lead < 0)) if full else None),
    "sign": Ending(lambda lead, full, _: (lead > 0) - (lead < 0) if full else None),
    "majority": Ending(lambda lead, full, scores: lead if full or max(scores) > 3 else None),
    "total": Ending(lambda lead, _, scores: lead if sum(scores) == len(BOXES) else None),
    "rounded outcome": dots(komi=0.1),
    "rounded score": dots(box=0.1),
}


@pytest.mark.parametrize("game", FAULTS.values(), ids=FAULTS)
def test_a_hint_that_does_not_add_up_is_refused(game):
    [state] = positions(game, 9, 1)
    with pytest.raises(gs.GameError, match='without="banked_score"'):
        gs.solve(game, state)
    assert gs.solve(game, state, without="banked_score").value == oracle(game)(state)


def test_compiled_code_refuses_too():
    game = dots(komi=0.1)
    with pytest.raises(gs.GameError, match="halves, quarters"):
        gs.solve(game, positions(game, 9, 1)[0], jit=True)


def test_a_score_from_the_movers_side_is_refused(jit):
    class Coins:
        """Player 0 is to move at every end, where the score is therefore right."""

        def initial(self):
            return (8, 15, 3, 7, 2, 9, 4, 11, 6, 1, 12, 5, 10, 13), 0

        def to_move(self, state):
            return len(state[0]) % 2

        def moves(self, state):
            return 0, -1

        def play(self, state, end):
            row, lead = state
            return row[:-1] if end else row[1:], -lead - row[end]

        def outcome(self, state):
            return None if state[0] else state[1]

        def banked_score(self, state):
            return state[1]

        def without_score(self, state):
            return state[0], 0

    # This leaves a record for the next solve, which must not take its own game for checked.
    gs.solve(Dots(), *positions(Dots(), 14, 1), jit=jit)
    with pytest.raises(gs.GameError, match="must be player 0's, whoever is to move"):
        gs.solve(Coins(), jit=jit)


def test_check_game_blames_a_state_without_score_that_is_no_state():
    class Forgetful(Dots):
        def without_score(self, sheet):
            return None

    with pytest.raises(gs.GameError, match=r"`without_score` gives None.*AttributeError"):
        gs.check_game(Forgetful(), seconds=0.05)


def test_costly_entries_keep_their_keys_alike_on_both_paths():
    game, counts = Dots(), []
    [state] = positions(game, 5, 1)
    for jit in (False, True):
        options = {"table": gs.Table(2), "without": "quick_wins", "jit": jit}
        counts.append([gs.solve(game, state, **options).stats.nodes for _ in range(2)])
    first, again = counts[0]
    assert counts[0] == counts[1]
    assert again < first / 4


class KeyedDots(Dots):
    without_score = Dots.without_score

    def key(self, sheet):
        return sheet.drawn, sheet.player, sheet.scores


def test_short_runs_add_up_through_a_checkpoint(tmp_path):
    game, path = KeyedDots(), tmp_path / "table"
    [state] = positions(game, 5, 1)
    whole = gs.solve(game, state, table=gs.Table(2), jit=False)
    options = {"nodes": whole.stats.nodes // 5, "checkpoint": path, "jit": False}
    runs = (gs.solve(game, state, table=gs.Table(2), **options) for _ in range(10))
    assert next(run for run in runs if run.solved).value == whole.value
