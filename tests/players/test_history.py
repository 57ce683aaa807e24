"""What a `SearchPlayer` knows of the game so far."""

import pickle
from random import Random

import pytest

import gamesearch as gs
from tests.support.ring import Ring, listener, states_of


def told(calls):
    return list(calls[-1]["history"] or ())


@pytest.mark.parametrize("sides", [{0}, {1}, {0, 1}])
@pytest.mark.parametrize("seed", range(10))
def test_in_a_plain_loop_it_works_out_the_true_history(sides, seed):
    game, random = Ring(), Random(seed)
    searcher, calls = listener(lambda state: random.choice([1, -1]))
    player, states = gs.SearchPlayer(searcher), [game.initial()]
    while states.count(state := states[-1]) < 3:
        if game.to_move(state) in sides:
            move = player(game, state)
            assert told(calls) == states[:-1]
        else:
            move = random.choice([1, -1])
        states.append(game.play(state, move))
    assert len(calls) >= 4


class Twice(Ring):
    """Player 1 always makes two moves."""

    def to_move(self, state):
        return min(state[2], 1)

    def play(self, state, move):
        return *super().play((*state[:2], min(state[2], 1)), move)[:2], (state[2] + 1) % 3


def test_it_fills_in_several_moves_by_the_others():
    game, (searcher, calls) = Twice(9), listener()
    player, states = gs.SearchPlayer(searcher), states_of(game, [1] * 6)
    for state in states[::3]:
        player(game, state)
    assert told(calls) == states[:-1]


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([1] * 6, id="the same question"),
        pytest.param([1] * 4, id="a turn taken back"),
        pytest.param([1, 1], id="two turns taken back"),
        pytest.param([1, 1, 1, 1, 1, -1], id="another reply"),
        pytest.param([1] * 6 + [-1, 1], id="its advice not taken"),
        pytest.param([], id="a new game"),
        pytest.param([-1], id="a new game on the other side"),
    ],
)
def test_it_notices_where_the_game_has_gone(moves):
    game, (searcher, calls) = Ring(20), listener()
    player = gs.SearchPlayer(searcher)
    for state in states_of(game, [1] * 6)[::2]:
        player(game, state)
    *earlier, state = states_of(game, moves)
    player(game, state)
    assert told(calls) == earlier


def test_an_unrelated_state_or_another_game_has_no_history():
    game, (searcher, calls) = Ring(20), listener()
    player = gs.SearchPlayer(searcher)
    player(game, (5, 5, 0))
    player(game, (6, 6, 0))
    assert told(calls) == [(5, 5, 0), (6, 5, 1)]
    player(Ring(30), (7, 7, 0))
    assert told(calls) == []
    player(game, (12, 3, 0))
    assert told(calls) == []


def test_the_start_is_a_new_game_once_the_rule_has_ended_the_last():
    game, (searcher, calls) = Ring(2), listener()
    player = gs.SearchPlayer(searcher)
    for state in states_of(game, [1] * 8)[::2]:
        player(game, state)
    assert [len(call["history"]) for call in calls] == [0, 2, 4, 6, 0]


class Lists(Ring):
    def initial(self):
        return [0, 0, 0]

    def play(self, state, move):
        return list(super().play(state, move))


def test_the_caller_may_make_moves_on_one_object():
    game, (searcher, calls) = Lists(), listener()
    player, board = gs.SearchPlayer(searcher), game.initial()
    for _ in range(3):
        board[:] = game.play(game.play(board, player(game, board)), -1)
    assert told(calls) == states_of(game, [1, -1, 1])


def test_a_history_in_the_call_is_believed_and_carried_on():
    game, (searcher, calls) = Ring(20), listener()
    player, states = gs.SearchPlayer(searcher), states_of(game, [1] * 8)
    player(game, states[6], history=states[:6])
    player(game, states[8])
    assert told(calls) == states[:8]
    player.fresh(1)(game, states[8])
    assert told(calls) == []


def test_without_the_rule_a_searchers_own_history_option_is_left_alone():
    game, (searcher, calls) = Ring(), listener()
    game.draw_by_repetition = "a member that means something else"
    gs.SearchPlayer(searcher)(game, (1, 0, 1))
    gs.SearchPlayer(searcher, history=["its own"])(Ring(), (1, 0, 1))
    assert [call["history"] for call in calls] == [None, ["its own"]]


def test_a_bad_history_is_refused():
    with pytest.raises(gs.OptionError, match="give it in the call"):
        gs.SearchPlayer(gs.search, depth=2, history=[])
    with pytest.raises(gs.OptionError, match="list of the earlier states"):
        gs.SearchPlayer(gs.search, depth=2)(Ring(), (0, 0, 0), history=3)


@pytest.mark.parametrize("seed", [None, *range(8)])
def test_the_player_who_is_ahead_avoids_a_return_even_among_ties(seed):
    """Both moves look the same, but one goes back to a state that has been seen."""
    game = Ring(20)
    player = pickle.loads(pickle.dumps(gs.SearchPlayer(gs.search, depth=1, seed=seed)))
    for step in 1, -1:
        history = [(5, 5, 0), (5 + step, 5, 1), (5 + step, 6, 0), (5, 6, 1)]
        assert player(game, (5, 5, 0), history=history) == -step


def test_true_ties_are_still_chosen_at_random():
    game, player = Ring(20), gs.SearchPlayer(gs.search, depth=3, seed=1)
    assert {player(game, (5, 5, 0), history=[(5, 4, 1)]) for _ in range(20)} == {1, -1}


def test_a_tie_between_wins_is_not_broken_towards_a_draw():
    game, player = Ring(4, goal=2), gs.SearchPlayer(gs.search, depth=5, seed=1)
    assert {player(game, (0, 0, 0), history=[]) for _ in range(20)} == {1, -1}
    assert {player(game, (0, 0, 0), history=[(1, 0, 1)] * 2) for _ in range(20)} == {-1}


def test_solve_breaks_ties_in_a_game_with_cycles():
    game, player = Ring(8, goal=4), gs.SearchPlayer(gs.solve, seed=1)
    assert {player(game, (0, 0, 0)) for _ in range(20)} == {1, -1}
    assert {player(game, (1, 0, 0)) for _ in range(20)} == {1}


@pytest.mark.parametrize("searcher", [gs.search, gs.solve])
def test_with_a_tablebase_no_tie_puts_off_a_payoff(searcher):
    class Paying(Ring):
        draw_by_repetition = None

        def outcome(self, state):
            return 7 if state[0] == self.goal else None

    game = Paying(9, goal=3)
    player = gs.SearchPlayer(searcher, seed=1, nodes=10**4, tablebase=gs.tabulate(game))
    assert {player(game, (1, 0, 0)) for _ in range(20)} == {1}
