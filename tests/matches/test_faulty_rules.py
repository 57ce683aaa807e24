"""A match notices the faults in a game's rules that would make its result mean nothing."""

import pytest

import gamesearch as gs


def counting(changes_from=99, players=(0, 1)):
    class Counting:
        def initial(self):
            return [0]

        def to_move(self, state):
            return players[state[0] % 2]

        def moves(self, state):
            return [1, 3]

        def play(self, state, move):
            after = state if state[0] >= changes_from else list(state)
            after[0] += move
            return after

        def outcome(self, state):
            return gs.WIN if state[0] >= 60 else None

    return Counting()


def play(game, **options):
    return gs.match(game, gs.RandomPlayer(), gs.RandomPlayer(), games=2, seed=1, **options)


@pytest.mark.parametrize("opening", [0, None])
@pytest.mark.parametrize("changes_from", [0, 40])
def test_a_play_that_changes_its_state_is_an_error(changes_from, opening):
    with pytest.raises(gs.GameSearchError, match="`play` changes the state"):
        play(counting(changes_from), opening=opening)
    assert play(counting(), opening=opening).games == 2


def test_players_must_be_numbered_from_0():
    with pytest.warns(gs.GameWarning, match="returns 1 and 2"):
        play(counting(players=(1, 2)))
    with pytest.raises(gs.MatchError, match="`to_move` returned 'X'"):
        play(counting(players="XO"))
