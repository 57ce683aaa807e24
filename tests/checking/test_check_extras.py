"""`check_game` on `payoffs`, `playout_weight` and a banked score, and on their namesakes."""

import math
from functools import cached_property

import pytest

import gamesearch as gs
from gamesearch.games import Kalah
from tests.support.several import LastStone, Scramble


def changed(base, **members):
    return type(base.__name__, (base,), members)()


class Plain:
    """Players take the first coin or two of a row. A state is (coins taken, turn, lead)."""

    row = (3, 1, 4, 1, 5, 9, 2, 6)

    def initial(self):
        return 0, 0, 0

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return range(1, min(2, len(self.row) - state[0]) + 1)

    def play(self, state, move):
        taken, turn, lead = state
        return taken + move, 1 - turn, lead + (1 - 2 * turn) * sum(self.row[taken : taken + move])

    def outcome(self, state):
        return state[2] if state[0] == len(self.row) else None


class Coins(Plain):
    def banked_score(self, state):
        return state[2]

    def without_score(self, state):
        return state[0], state[1], 0

    def playout_weight(self, state, move):
        return move - 1 or 0.5


@pytest.mark.parametrize("game", [Coins(), LastStone(9), Scramble()], ids=["score", "wins", "dice"])
def test_sound_members_pass(game):
    gs.check_game(game, seconds=0.1, jit=isinstance(game, Scramble))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"banked_score": lambda _, s: -s[2]}, "another game: `outcome` is"),
        ({"banked_score": lambda _, s: s[2] * (s[0] != 3)}, "the score gains"),
        ({"banked_score": lambda _, s: s[2] + 0.1}, "add exactly"),
        ({"without_score": lambda _, s: (s[0], 0, 0)}, "another player|more than the score"),
        ({"outcome": lambda _, s: s[2] if s[0] == 8 or s[2] > 7 else None}, "without the banked"),
        ({"outcome": lambda _, s: None if s[0] < 8 else math.copysign(1, s[2])}, "`outcome` is"),
        ({"moves": lambda _, s: [1] if s[2] > 4 or s[0] == 7 else [1, 2]}, "moves are not the"),
        ({"playout_weight": lambda _, s, m: 5 - s[0] + 0.5}, "finite number, 0 or more"),
    ],
)
def test_a_false_hint_is_found(members, message):
    game = changed(Coins, **{"banked_score": Coins.banked_score} | members)
    with pytest.raises(gs.GameError, match=message):
        gs.check_game(game, seconds=0.1)


def test_a_key_that_fails_only_without_the_score_is_found():
    class Frugal(Kalah):
        """The seeds in one store follow from all the others."""

        without_score = Kalah.without_score

        def key(self, state):
            return self.side(state, 0)[:-1], self.side(state, 1), state.player

    class Unhinted(Frugal):
        banked_score = without_score = None

    gs.check_game(Unhinted(2, 2), seconds=0.2, jit=False)
    with pytest.raises(gs.GameError, match="when the score is taken out"):
        gs.check_game(Frugal(2, 2), seconds=0.2, jit=False)


def test_payoffs_that_are_wrong_in_a_rare_end_are_found():
    class Rare(LastStone):
        def moves(self, state):
            return range(300)

        def play(self, state, move):
            return 0, move

        def payoffs(self, state):
            return self.outcome(state), math.nan if state[1] == 299 else 0, 0

    with pytest.raises(gs.GameError, match=r"(?s)Each payoff must be.*moves to it: 299"):
        gs.check_game(Rare(), seconds=5)


def unreadable(game):
    raise AssertionError("a property was read")


@pytest.mark.parametrize("name", ["payoffs", "playout_weight"])
@pytest.mark.parametrize(
    "member",
    [[[1, 0], [0, 1]], {"a": 1}, 1, property, cached_property, unreadable],
    ids=["matrix", "dict", "number", "property", "cached", "signature"],
)
def test_a_namesake_is_left_alone(name, member):
    game = changed(Plain, **{name: member(unreadable) if isinstance(member, type) else member})
    gs.check_game(game, seconds=0.05)
    assert gs.mcts(game, playouts=30, seed=1) == gs.mcts(Plain(), playouts=30, seed=1)
    assert gs.solve(game).value == gs.solve(Plain()).value
    with pytest.raises(gs.GameError, match=r"method `payoffs\(state\)`"):
        gs.maxn(game)


@pytest.mark.parametrize(
    "payoffs",
    [lambda _, s: {"first": 1}, lambda _, player: [1, 2][player], lambda _, s: (s[2] + 9, 9)],
    ids=["names", "by player", "scores"],
)
def test_a_method_that_answers_otherwise_gets_a_warning(payoffs):
    game = changed(Plain, payoffs=payoffs)
    with pytest.warns(gs.GameWarning, match="`mcts` does not use it"):
        gs.check_game(game, seconds=0.05)
    with pytest.warns(gs.GameWarning, match="goes by `outcome` alone"):
        assert gs.mcts(game, playouts=30) == gs.mcts(Plain(), playouts=30)
    assert gs.alphabeta(game) == gs.alphabeta(Plain())
    with pytest.raises(gs.GameError, match=r"`payoffs` (returned|raised)"):
        gs.maxn(game)


def test_payoffs_for_one_player_at_a_time_get_a_warning():
    game = changed(Plain, payoffs=lambda _, state, player: 0)
    with pytest.warns(gs.GameWarning, match="`payoffs` takes a second argument"):
        gs.check_game(game, seconds=0.05)
