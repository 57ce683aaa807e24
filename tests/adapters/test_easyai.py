"""The EasyAI adapter, against easyAI's own games and its own search."""

import math
import pickle
import random
import threading
from copy import deepcopy
from importlib import import_module

import pytest

import gamesearch as gs
from gamesearch import LOSS, WIN
from gamesearch.adapters import EasyAI

easyai = pytest.importorskip("easyAI")

pytestmark = pytest.mark.filterwarnings("error::gamesearch.checking.check.GameWarning")

SCORED = ["AweleTactical", "Chopsticks", "ConnectFour", "Cram", "GameOfBones", "Knights", "Nim"]
SCORED += ["Reversi", "ThreeMusketeers", "TicTacToe"]
ALL = [*SCORED, "Awele", "Hexapawn"]


def bundled(name, **options):
    kind = getattr(import_module(f"easyAI.games.{name}"), name)
    return kind([easyai.Human_Player(), easyai.Human_Player()], **options)


class Sticks(easyai.TwoPlayerGame):
    """Whoever takes the last stick loses."""

    def __init__(self, pile=9):
        self.pile = pile
        self.current_player = 1

    def possible_moves(self):
        return [take for take in (1, 2, 3) if take <= self.pile]

    def make_move(self, take):
        self.pile -= take

    def is_over(self):
        return self.pile == 0


@pytest.mark.parametrize("name", ALL)
def test_a_random_game_goes_as_it_does_in_easyai(name):
    live, rng = bundled(name), random.Random(0)
    game = EasyAI(live)
    state = game.initial()
    for _ in range(30):
        assert (game.outcome(state) is not None) == live.is_over()
        if live.is_over():
            break
        assert game.to_move(state) == live.current_player - 1
        assert game.moves(state) == live.possible_moves()
        move = rng.choice(live.possible_moves())
        state = game.play(state, move)
        live.play_move(move)
        assert game.render(state) == game.render(live)
    assert game.render(game.initial()) == game.render(bundled(name))


@pytest.mark.parametrize("name", ALL)
def test_it_passes_the_checker(name):
    assert gs.check_game(EasyAI(bundled(name)), seconds=0.15) is None


@pytest.mark.parametrize("name", SCORED)
@pytest.mark.parametrize("opening", [2, 3])
def test_values_are_negamaxs_turned_to_player_zeros_side(name, opening):
    live, rng = bundled(name), random.Random(1)
    for _ in range(opening):
        live.play_move(rng.choice(live.possible_moves()))
    result = gs.alphabeta(EasyAI(live, win_score=math.inf), depth=2, table=gs.Table(megabytes=1))
    negamax = easyai.Negamax(2)
    negamax(deepcopy(live))
    # easyAI adds a thousandth for each ply that a game ends early.
    assert result.value == pytest.approx(negamax.alpha * (-1) ** opening, rel=0.003)


def test_known_games_are_solved():
    bones = gs.solve(EasyAI(bundled("GameOfBones")))
    assert (bones.move, bones.winner, bones.plies) == ("3", 0, 10)
    assert gs.solve(EasyAI(bundled("Hexapawn", size=(3, 3)))).winner == 1
    assert len(gs.tabulate(EasyAI(bundled("TicTacToe")))) == 5478


def test_a_ttentry_without_the_player_is_still_a_sound_key():
    game = EasyAI(bundled("Nim", piles=(2, 3)))
    one, other = gs.replay(game, ["1,2"]), gs.replay(game, ["1,1", "1,1"])
    assert one.ttentry() == other.ttentry()
    assert game.key(one) != game.key(other)
    assert gs.solve(game).value == gs.minimax(game).value


def test_what_is_kept_on_the_players_is_part_of_the_key():
    game = EasyAI(bundled("Hexapawn"))
    start = game.initial()
    assert len({game.key(game.play(start, move)) for move in game.moves(start)}) == 4


@pytest.mark.parametrize(
    ("score", "win_score", "value"),
    [(7, None, LOSS + 1), (-7, None, WIN - 1), (0, None, 0), (7, 7, LOSS + 1), (7, 100, -7)],
)
def test_final_scores(score, win_score, value):
    game = EasyAI(Sticks(1), scoring=lambda _: score, win_score=win_score)
    assert gs.solve(game).value == value


def test_an_infinite_estimate_stays_below_a_win():
    result = gs.alphabeta(EasyAI(Sticks(), scoring=lambda _: -math.inf), depth=1)
    assert 0 < result.value < 10**9


def test_an_extra_turn():
    class Greedy(Sticks):
        def make_move(self, take):
            super().make_move(take)
            if take == 3:
                self.switch_player()

    game = EasyAI(Greedy(), scoring=Sticks.is_over)
    assert [game.to_move(gs.replay(game, [take])) for take in (1, 3)] == [1, 0]


def test_as_an_ai_player_with_one_table_for_the_whole_game():
    table, live = gs.Table(megabytes=1), bundled("GameOfBones")
    game = EasyAI(live)
    ours = easyai.AI_Player(lambda now: gs.solve(game, now, table=table).move)
    live.players = [ours, easyai.AI_Player(easyai.Negamax(4))]
    live.play(verbose=False)
    assert live.current_player == 1  # The second player took the last bone.
    with pytest.raises(gs.OptionError, match="another game"):
        gs.solve(EasyAI(bundled("Nim")), table=table)


def test_the_players_ais_are_left_behind_and_the_rest_pickles():
    live = bundled("TicTacToe")
    live.players[0] = easyai.AI_Player(threading.Lock())  # It can be neither copied nor pickled.
    game = EasyAI(live)
    state = gs.replay(game, "1 2")
    assert state == gs.replay(game, "1 2") != game.initial()
    twin, twin_state = pickle.loads(pickle.dumps((game, state)))
    table = gs.Table(megabytes=1)
    assert gs.solve(twin, twin_state, table=table).value == WIN - 5
    assert gs.solve(game, state, table=table).value == WIN - 5
    assert live.players[0].AI_algo is not None
    assert repr(twin) == "EasyAI(TicTacToe)"
    assert repr(state) == "TicTacToe(board=[1, 2, 0, 0, 0, 0, 0, 0, 0], current_player=1)"


def test_a_games_own_copy_is_used():
    class Locked(Sticks):
        def copy(self):
            twin = Locked(self.pile)
            twin.current_player, twin.lock = self.current_player, threading.Lock()
            return twin

    assert gs.solve(EasyAI(Locked().copy(), scoring=Sticks.is_over)).winner == 1


def test_parts_that_are_shared_within_a_game_stay_shared_in_its_copies():
    live = Sticks()
    live.rows = [[0], {"marks": [1]}]
    live.first = live.rows[0]
    copy = EasyAI(live, scoring=Sticks.is_over).initial()
    assert copy.rows == live.rows
    assert copy.first is copy.rows[0] is not live.first
    assert copy.rows[1]["marks"] is not live.rows[1]["marks"]


def test_bad_arguments():
    with pytest.raises(gs.GameError, match="no `scoring`"):
        EasyAI(Sticks())
    with pytest.raises(gs.OptionError, match="pass an instance"):
        EasyAI(Sticks)
    with pytest.raises(gs.OptionError, match="TwoPlayerGame"):
        EasyAI("nim")
    with pytest.raises(gs.GameError, match="must return a number, not None"):
        gs.solve(EasyAI(Sticks(), scoring=lambda _: None))
    old = Sticks()
    old.nplayer = vars(old).pop("current_player")
    with pytest.raises(gs.GameError, match="current_player"):
        EasyAI(old)


def test_jit_is_refused_with_no_compile(caplog):
    caplog.set_level("INFO", "gamesearch")
    with pytest.raises(gs.CompileError, match=r"^EasyAI cannot be compiled: .* jit=False"):
        gs.search(EasyAI(bundled("Nim")), depth=1, jit=True)
    assert not caplog.records
