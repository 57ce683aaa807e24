"""`maxn`, against a max^n that is written out here, on all three paths."""

import io
import json
import math
import pickle
import re
import threading

import numpy as np
import pytest

import gamesearch as gs
from gamesearch.cli import main
from tests.support import several
from tests.support.several import LastStone, ListScramble, Scramble

TREES = [((seed, 0, 1), depth) for seed in range(120) for depth in (None, 2, 4)]


def oracle(game, state, depth, ply=0):
    """The payoffs, the line and the count of nodes. In an average a win counts 10."""
    if game.outcome(state) is not None:
        shift = {gs.WIN: -ply, gs.LOSS: ply}
        return tuple(each + shift.get(each, 0) for each in game.payoffs(state)), (), 1
    if depth == ply:
        return tuple(game.evaluate(state)), (), 1
    player = game.to_move(state)
    odds = dict(game.chances(state)) if player == gs.CHANCE else dict.fromkeys(game.moves(state), 1)
    after = {m: oracle(game, game.play(state, m), depth, ply + 1) for m in odds if odds[m]}
    nodes = 1 + sum(each[2] for each in after.values())
    if player != gs.CHANCE:
        move = max(after, key=lambda move: after[move][0][player])
        return after[move][0], (move, *after[move][1]), nodes
    averages = []
    for column in zip(*(each[0] for each in after.values()), strict=True):
        if min(column) > 1e9 or max(column) < -1e9:
            averages.append(min(column, key=abs))
        else:
            averages.append(
                sum(odds[m] * np.clip(v, -10, 10) for m, v in zip(after, column, strict=True))
            )
    return tuple(averages), (), nodes


def can_force_a_win(game, state, player):
    if game.outcome(state) is not None:
        return game.payoffs(state)[player] == gs.WIN
    mover = game.to_move(state)
    moves = (0, 2) if mover == gs.CHANCE else game.moves(state)
    wins = [can_force_a_win(game, game.play(state, move), player) for move in moves]
    return any(wins) if mover == player else all(wins)


@pytest.mark.parametrize(
    ("game", "route"), [(Scramble(), "python"), (Scramble(), "numeric"), (ListScramble(), "object")]
)
def test_it_agrees_with_the_oracle(game, route):
    for state, depth in TREES:
        depth = depth if route == "python" else depth or 6  # One compile serves all.
        result = gs.maxn(game, state, depth=depth, win=10, jit=route != "python")
        assert (result.payoffs, result.line, result.stats.nodes) == oracle(Scramble(), state, depth)
        assert (result.value, result.stats.route) == (result.payoffs[0], route)
        assert result == gs.maxn(Scramble(), state, depth=depth, win=10)


def test_what_a_shallow_search_claims_is_true():
    game, claims, doubts = Scramble(), set(), 0
    for seed in range(900):
        state = seed, 0, 1
        result = gs.maxn(game, state, depth=4, win=10)
        if result.winner is not None:
            claims.add(result.winner)
            whole = gs.maxn(game, state, win=10)
            assert whole.winner == result.winner
            assert can_force_a_win(game, state, result.winner) or whole.stats == result.stats
        if result.solved and seed // 2 % 3 != 2:
            assert result.payoffs == gs.maxn(game, state, win=10).payoffs
        doubts += max(result.payoffs) > 1e9 and result.winner is None
    assert claims == {0, 1, 2}
    assert doubts > 0  # Some lines end in a win that rests on estimates.


@pytest.mark.parametrize("stones", range(9))
@pytest.mark.parametrize("depth", [None, 3])
def test_with_two_opposed_players_it_is_minimax(stones, depth):
    game = LastStone(stones, players=2)
    ours, theirs = gs.maxn(game, depth=depth), gs.minimax(game, depth=depth)
    for name in ("line", "value", "solved", "winner", "plies", "stats"):
        assert getattr(ours, name) == getattr(theirs, name)
    assert (ours.payoffs, theirs.payoffs) == ((ours.value, -ours.value), None)


def test_the_result_names_the_winner():
    result = gs.maxn(LastStone(2), (2, 2))
    assert (result.move, result.winner, result.plies, result.solved) == (2, 2, 1, True)
    assert str(result).startswith(
        "move 2: player 2 wins in 1 ply, payoffs (LOSS + 1, LOSS + 1, WIN - 1) (4 nodes"
    )
    assert pickle.loads(pickle.dumps(result)) == result


class Choice:
    """Player 0 picks one of some ends."""

    def __init__(self, *ends):
        self.ends = ends

    def initial(self):
        return -1

    def to_move(self, state):
        return 0

    def moves(self, state):
        return range(len(self.ends))

    def play(self, state, move):
        return move

    def outcome(self, state):
        return None if state < 0 else self.ends[state][0]

    def payoffs(self, state):
        return self.ends[state]


@pytest.mark.parametrize(
    ("ends", "payoffs", "winner"),
    [
        ([(3, 5), (1, 0)], (3, 5), 1),
        ([(-1, -2, -3)], (-1, -2, -3), 0),
        ([(2, 0, 2), (2, 0, 1)], (2, 0, 2), None),
        ([(math.inf, math.inf, -math.inf)], (gs.WIN - 1, gs.WIN - 1, gs.LOSS + 1), None),
        ([np.float32([0.5, 0.25, 1])], (0.5, 0.25, 1), 2),
        ([(1,), (4,)], (4,), None),
    ],
)
def test_the_winner_has_more_than_anyone_else(ends, payoffs, winner):
    result = gs.maxn(Choice(*ends))
    assert (result.payoffs, result.winner, result.solved) == (payoffs, winner, True)


def test_limits_make_it_deepen():
    game, seen = LastStone(40), []
    result = gs.maxn(game, nodes=500, progress=seen.append)
    assert [each.depth for each in seen] == list(range(1, result.depth + 1))
    assert result.stats.nodes == 500
    assert result.line == gs.maxn(game, depth=result.depth).line
    stop = threading.Event()
    stop.set()
    assert gs.maxn(game, stop=stop).move == 1


@pytest.mark.parametrize(
    ("evaluate", "message"),
    [
        (lambda state: 0.5, "must give an estimate for each of the 3 players, but it returned 0.5"),
        (lambda state: (1, 2), r"returned \(1, 2\) .* each of the 3 players"),
        (lambda state: (1, 2, 3, 4), "each of the 3 players"),
        (lambda state: (1, 2, 3) if state[0] == 9 else 1, "returned 1 for"),
        (lambda state: (1, math.nan, 3), "NaN"),
        (lambda state: (1, gs.WIN, 3), "only `outcome` may say WIN"),
    ],
)
def test_a_faulty_evaluator_is_refused(evaluate, message):
    with pytest.raises(gs.GameError, match=message):
        gs.maxn(LastStone(9), depth=2, evaluate=evaluate)


def test_a_game_without_payoffs_is_refused():
    with pytest.raises(gs.GameError, match=r"TicTacToe needs a method `payoffs\(state\)`"):
        gs.maxn(gs.games.TicTacToe())


class RareFault(Choice):
    """Only one end in very many is faulty, so the search itself must notice."""

    def __init__(self, end):
        self.end = end

    def moves(self, state):
        return range(999)

    def outcome(self, state):
        return None if state < 0 else 1

    def payoffs(self, state):
        return self.end if state == 998 else (1, 2, 3)


@pytest.mark.parametrize("jit", [False, True])
@pytest.mark.parametrize(
    ("end", "message"),
    [
        ((1, 2), "each of the 3 players"),
        ((1, 2, 3, 4), "each of the 3 players"),
        ((1, math.nan, 3), "Each payoff must be"),
        ((1, 1.5e9, 3), "Each payoff must be"),
        ((0, 2, 3), "must be what `outcome` gives, 1"),
        ({1, 2, 3}, "a tuple, a list or an array"),
        (None, "a tuple, a list or an array"),
    ],
)
def test_faulty_payoffs_are_refused(end, message, jit):
    with pytest.raises(gs.GameError, match=message):
        gs.maxn(RareFault(end), jit=jit)


def test_a_seeded_player_keeps_to_its_own_payoff():
    class Second(Choice):
        def to_move(self, state):
            return int(state < 0)

    game = Second((0, 1, 0), (0, 5, 0), (0, 2, 0))
    assert {gs.SearchPlayer(gs.maxn, seed=seed)(game, -1) for seed in range(8)} == {1}


def test_it_cannot_be_traced():
    with pytest.raises(gs.OptionError, match="maxn cannot be traced: it has a value for each"):
        gs.trace(gs.maxn, LastStone())


@pytest.mark.parametrize("algorithm", ["maxn", "mcts"])
def test_the_command_line_rates_moves_for_the_mover(algorithm, capsys):
    game = f"{several.__file__}:LastStone"
    assert main(["analyze", game, "1 2", "--algorithm", algorithm]) == 0
    assert re.search(
        r"For Player 2.*\n(.*\n)?\s*2 +wins \w+ 1\b[^\n]*\s+1 +(loses|scores)",
        capsys.readouterr().out,
    )
    assert main(["solve", game, "1 2", "--algorithm", algorithm, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["winner"], answer["payoffs"]) == (2, [gs.LOSS + 1, gs.LOSS + 1, gs.WIN - 1])


@pytest.mark.parametrize("flags", [[], ["--algorithm", "maxn"], ["--algorithm", "mcts"]], ids=str)
def test_play_coaches_and_ends_by_the_payoffs(flags, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\na\nb\na\nq\n"))
    assert main(["play", f"{several.__file__}:Vote", "--coach", *flags]) == 0
    out = capsys.readouterr().out
    assert "b is a mistake: it scores 0. Best is a, which scores +9." in out
    assert "Player 2 wins. The payoffs are 1, 0, 9." in out


@pytest.mark.parametrize(
    ("command", "move"), [(["analyze"], "a"), (["analyze", "--depth", "2"], "b"), (["solve"], "b")]
)
def test_a_default_that_ignores_the_payoffs_says_so(command, move, capsys):
    assert main([command[0], f"{several.__file__}:Vote", "a", *command[1:], "--json"]) == 0
    out, err = capsys.readouterr()
    assert re.search(r'"move": "(\w)"', out)[1] == move
    assert ("everyone against player 0" in err) == (move == "b")
