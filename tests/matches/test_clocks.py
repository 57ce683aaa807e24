"""Matches on a clock. Time passes only when a test says so."""

import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import gamesearch as gs
from gamesearch.games import Kalah, Pig, TicTacToe
from gamesearch.runtime.time_control import Budget
from tests.support.ring import Ring, answer, listener

pytestmark = pytest.mark.filterwarnings("ignore:.*repeat an earlier one")


class Time:
    now = compiling = 0.0

    def spend(self, seconds, move=1):
        self.now += seconds
        return move


@pytest.fixture
def time(monkeypatch):
    time = Time()
    for module in "matches.clocks", "players.ties":
        monkeypatch.setattr(f"gamesearch.{module}.wall_clock", lambda: time.now)
        monkeypatch.setattr(f"gamesearch.{module}.compile_clock", lambda: time.compiling)
    return time


def first(game, state):
    return next(iter(game.moves(state)))


def one_game(a, b=first, **options):
    return gs.match(Ring(50), a, b, **{"games": 1, "opening": 0, "max_plies": 10} | options)


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ((20,), [(20,), (17,), (14,), (11,), (8,)]),
        ((5, 2.5), [(5, 2.5), (4.5, 2.5), (4, 2.5), (3.5, 2.5), (3, 2.5)]),
        ((7, 0, 2), [(7, 0, 2), (4, 0, 1), (8, 0, 2), (5, 0, 1), (9, 0, 2)]),
    ],
)
def test_a_player_is_handed_its_clock_as_it_runs_down(time, control, expected):
    searcher, calls = listener(lambda state: time.spend(3))
    result = one_game(
        gs.SearchPlayer(searcher), lambda *_: time.spend(1), clock=gs.Clock(*control), games=2
    )
    assert [call["clock"] for call in calls] == [gs.Clock(*each) for each in expected] * 2
    assert result.lost_on_time == (0, 0)


def test_a_flag_fall_loses_and_the_increment_comes_too_late(time):
    clock = gs.Clock(5, 1)
    result = one_game(lambda *_: time.spend(3), clock=clock, games=2, names=("slow", "quick"))
    assert [(r.outcome, r.winner, r.ended_by, len(r.moves)) for r in result.records] == [
        (gs.LOSS, "b", "time", 4),
        (gs.WIN, "b", "time", 5),
    ]
    assert (result.losses, result.lost_on_time, result.cut_off) == (2, (2, 0), 0)
    assert "slow lost 2 games on time" in str(result)
    line = result.records[0].to_json()
    assert json.loads(line)["ended_by"] == "time"
    assert gs.replay(Ring(50), line) == (2, 2, 0)


def test_compiling_is_not_charged(time):
    def compiling(game, state):
        time.compiling += 100
        return time.spend(101)

    assert one_game(compiling, clock=gs.Clock(6)).lost_on_time == (0, 0)


def test_a_loss_on_time_has_no_margin(time):
    def slow_as_second(game, state):
        return time.spend(10 * game.to_move(state), first(game, state))

    result = gs.match(Kalah(), slow_as_second, first, games=2, opening=0, clock=gs.Clock(5))
    played_out, forfeited = result.records
    assert (forfeited.winner, forfeited.ended_by) == ("b", "time")
    assert result.margin == played_out.outcome != 0
    assert "apart from the games lost on time" in str(result)


def test_a_players_own_clock_gives_time_odds(time):
    searcher, calls = listener(lambda state: time.spend(2))
    a, b = gs.SearchPlayer(searcher, clock=gs.Clock(3)), gs.SearchPlayer(searcher)
    assert one_game(a, b, clock=gs.Clock(60)).lost_on_time == (1, 0)
    assert [call["clock"].remaining for call in calls] == [3, 60, 1]


@pytest.mark.parametrize("own", [None, 0.5, 50])
def test_a_searcher_that_takes_only_seconds_gets_its_share(time, own):
    given = []

    def searcher(game, state, seconds=None):
        given.append(seconds)
        return answer(game, state, time.spend(seconds))

    one_game(gs.SearchPlayer(searcher, seconds=own), clock=gs.Clock(100))
    assert given[0] == min(own or 100, Budget(gs.Clock(100)).usual)
    assert given == sorted(given, reverse=True)


@pytest.mark.parametrize("control", [(10,), (1, 0.1), (0.2, 5), (3, 0, 1), (3, 0, 7), (0.04,)])
@pytest.mark.parametrize("takes", ["clock", "seconds", "both"])
def test_looking_for_ties_never_oversteps_the_clock(time, control, takes):
    """Each search uses all that it may, and no tie is ever confirmed."""

    class Wide(Ring):
        def moves(self, state):
            return range(1, 30)

    def both(game, state, depth=5, clock=None, seconds=None):
        allowed = [each for each in (seconds, clock and Budget(clock).most) if each is not None]
        return answer(game, state, time.spend(min(allowed)))

    searcher = {
        "clock": lambda game, state, depth=5, clock=None: both(game, state, clock=clock),
        "seconds": lambda game, state, depth=5, seconds=None: both(game, state, seconds=seconds),
        "both": both,
    }[takes]
    player, clock = gs.SearchPlayer(searcher, seed=1), gs.Clock(*control)
    result = gs.match(Wide(999), player, first, games=1, opening=0, max_plies=200, clock=clock)
    assert (result.cut_off, result.lost_on_time) == (1, (0, 0))


def test_no_tie_is_looked_for_if_setting_up_a_search_would_lose(time):
    def searcher(game, state, depth=5, seconds=None):
        return answer(game, state, time.spend(6))

    player = gs.SearchPlayer(searcher, seed=1)
    result = one_game(player, clock=gs.Clock(10, 0, 1), games=20, max_plies=2)
    assert result.lost_on_time == (0, 0)


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize(
    "searcher",
    [gs.search, gs.deepen, gs.analyze, gs.solve, gs.mcts, gs.alphabeta, gs.expectiminimax],
)
def test_with_no_time_left_every_searcher_still_moves(searcher, seed):
    """None has a limit of its own, so one that ignored the clock would not return."""
    game = Pig() if searcher is gs.expectiminimax else Kalah()
    player = gs.SearchPlayer(searcher, seed=seed, jit=False)
    assert player(game, game.initial(), clock=gs.Clock(0)) in game.moves(game.initial())
    assert player.last_result.stats.nodes < 5000
    player = gs.SearchPlayer(searcher, seed=seed, jit=False, clock=gs.Clock(0))
    assert player(game, game.initial()) in game.moves(game.initial())


@pytest.mark.parametrize("searcher", [gs.search, gs.solve, gs.alphabeta, gs.tabulate])
def test_with_time_to_spare_ties_are_still_found(searcher):
    game, player = TicTacToe(), gs.SearchPlayer(searcher, seed=1, jit=False)
    state = gs.replay(game, "1 5 9")
    moves = {player(game, state, clock=gs.Clock(1e6)) for _ in range(30)}
    assert {game.move_name(state, move) for move in moves} == set("2468")


def test_workers_keep_the_clocks_and_the_history():
    hurried = gs.SearchPlayer(gs.search, depth=1, clock=gs.Clock(0))  # Any move takes longer.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        options = {"games": 2, "clock": gs.Clock(1e6), "executor": pool}
        assert gs.match(Ring(), gs.RandomPlayer(), hurried, **options).lost_on_time == (0, 2)
        assert gs.match(Ring(), gs.RandomPlayer(), first, **options).drawn_by_repetition == 2


def test_a_clock_must_be_a_clock():
    for call in (
        lambda: one_game(first, clock=60),
        lambda: gs.SearchPlayer(gs.search, clock=60),
        lambda: gs.SearchPlayer(gs.search)(Ring(), (0, 0, 0), clock=60),
    ):
        with pytest.raises(gs.OptionError, match=r"must be a gamesearch\.Clock, not 60"):
            call()
