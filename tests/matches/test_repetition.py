"""Matches of games that are drawn by repetition."""

import json

import pytest

import gamesearch as gs
from tests.support.ring import Ring, listener, states_of

pytestmark = pytest.mark.filterwarnings("ignore:.*repeat an earlier one")


def forward(game, state):
    return 1


class Mirrored(Ring):
    def key(self, state):
        return min(state[0], -state[0] % self.size), *state[1:]


@pytest.mark.parametrize("kind", [Ring, Mirrored])
@pytest.mark.parametrize("limit", [2, 3, 4])
def test_a_game_ends_just_when_a_key_has_occurred_that_often(kind, limit):
    game = kind()
    game.draw_by_repetition = limit
    result = gs.match(game, gs.RandomPlayer(), gs.RandomPlayer(), games=20, seed=1, opening=6)
    for record in result.records:
        keys = list(map(getattr(game, "key", tuple), states_of(game, record.moves)))
        assert keys.count(keys[-1]) == limit > max(map(keys[:-1].count, keys))
        assert (record.outcome, record.ended_by, record.winner) == (0, "repetition", None)
        assert len(record.moves) > record.opening
        assert json.loads(record.to_json())["ended_by"] == "repetition"
    assert (result.draws, result.drawn_by_repetition, result.cut_off) == (20, 20, 0)
    assert "20 games drawn by repetition" in str(result)


def test_a_search_player_is_told_every_earlier_state():
    game, (searcher, calls) = Ring(), listener()
    result = gs.match(game, gs.SearchPlayer(searcher), gs.RandomPlayer(), games=1, opening=5)
    states = states_of(game, result.records[0].moves)
    assert [[*call["history"], call["state"]] for call in calls] == [
        states[: ply + 1] for ply in range(6, len(states) - 1, 2)
    ]


def test_the_states_before_the_start_count():
    game = Ring(2)
    *earlier, state = states_of(game, [1] * 6)
    result = gs.match(game, forward, forward, games=1, opening=0, state=state, history=earlier)
    assert len(result.records[0].moves) == 2
    with pytest.raises(gs.OptionError, match="the game is over"):
        gs.match(game, forward, forward, state=state, history=[state, state])


def test_the_games_own_outcome_comes_first():
    game = Ring(goal=2)
    game.key = lambda state: state[1:] if state[0] != 2 else (0, 0)
    game.draw_by_repetition = 2
    (record,) = gs.match(game, forward, forward, games=1, opening=0).records
    assert (record.outcome, record.ended_by) == (gs.WIN, None)


def test_players_that_know_nothing_of_histories_or_clocks_still_play():
    class Logged(gs.SearchPlayer):
        def __call__(self, game, state):
            return super().__call__(game, state)

    def remembering(game, state, history="mine", clock="mine"):
        assert history == clock == "mine"
        return 1

    a, clock = Logged(gs.alphabeta, depth=2), gs.Clock(1e6)
    assert gs.match(Ring(), a, remembering, games=2, clock=clock).drawn_by_repetition == 2
