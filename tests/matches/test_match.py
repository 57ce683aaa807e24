import io
import json
import math
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import gamesearch as gs
from gamesearch.cli import main
from gamesearch.games import ConnectFour, Kalah, Pig, TicTacToe
from gamesearch.matches.elo import elo, elo_interval
from tests.support.graphs import nested

GAME = TicTacToe()
PERFECT = gs.SearchPlayer(gs.alphabeta, jit=False)


def first(game, state):
    return next(iter(game.moves(state)))


def last(game, state):
    return list(game.moves(state))[-1]


class Endless:
    def initial(self):
        return 0

    def to_move(self, state):
        return state % 2

    def moves(self, state):
        return (1, 3, 5)

    def play(self, state, move):
        return state + move

    def outcome(self, state):
        return None


def test_games_come_in_pairs_that_share_an_opening_and_swap_sides():
    result = gs.match(ConnectFour(), first, last, games=101, seed=1)
    records = result.records
    assert [record.number for record in records] == list(range(1, 102))
    assert [record.a_side for record in records] == [0, 1] * 50 + [0]
    openings = [record.moves[: record.opening] for record in records]
    assert openings[0:100:2] == openings[1::2]
    assert (len(set(openings)), result.repeats) == (51, 0)
    assert result.wins + result.draws + result.losses == result.games == 101


def test_a_player_scores_exactly_half_against_itself():
    result = gs.match(ConnectFour(), first, first, games=20, seed=1)
    assert result.wins == result.losses > 0
    assert result.elo == 0


def test_no_opening_decides_a_tiny_game():
    assert gs.match(GAME, PERFECT, PERFECT, seed=1).draws == 100
    result = gs.match(GAME, PERFECT, gs.RandomPlayer(), games=40, seed=1)
    assert result.losses == 0
    assert result.elo_interval[0] > 100


def test_no_opening_ends_the_game():
    game, root = nested([[1, -1], [2, 3]])
    result = gs.match(game, first, last, state=root, games=2, opening=9, seed=1)
    assert [record.opening for record in result.records] == [1, 1]


def test_no_opening_of_a_large_game_leaves_a_win_in_one():
    game = ConnectFour()
    for record in gs.match(game, first, last, games=60, opening=14, seed=1).records:
        state = gs.replay(game, record.moves[:14])
        assert record.opening == 14
        assert all(game.outcome(game.play(state, move)) is None for move in game.moves(state))


def test_it_warns_if_games_repeat():
    with pytest.warns(UserWarning, match="98 of the 100 games repeat"):
        assert gs.match(GAME, first, last, opening=0).repeats == 98


@pytest.mark.parametrize("game", [ConnectFour(), Kalah(4, 3), Pig(20)], ids=repr)
def test_every_record_replays_to_its_result(game, tmp_path):
    path = tmp_path / "games.jsonl"
    result = gs.match(game, gs.RandomPlayer(), first, games=10, seed=1, record=path)
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    assert [line["game"] for line in lines] == list(range(1, 11))
    payoffs = []
    assert gs.replay(game, path.read_text().splitlines()[0]) == gs.replay(game, lines[0]["moves"])
    for line in lines:
        assert game.outcome(gs.replay(game, line["moves"])) == line["outcome"]
        payoffs.append(line["outcome"] * (-1) ** line["a_side"])
        for ply in range(line["opening"], len(line["moves"])):
            turn = game.to_move(gs.replay(game, line["moves"][:ply]))
            mover = None if turn == gs.CHANCE else "a" if turn == line["a_side"] else "b"
            assert line["movers"][ply] == mover
    assert result.wins == sum(payoff > 0 for payoff in payoffs)
    assert result.losses == sum(payoff < 0 for payoff in payoffs)
    assert result.margin == (sum(payoffs) / 10 if isinstance(game, Kalah) else None)


def test_a_record_file_is_added_to(tmp_path):
    path = tmp_path / "games.jsonl"
    for seed in range(2):
        gs.match(GAME, first, last, games=2, seed=seed, record=path)
    assert len(path.read_text().splitlines()) == 4


@pytest.mark.filterwarnings("ignore:.*games repeat")
def test_chance_follows_its_probabilities():
    class Lottery(Endless):
        def to_move(self, state):
            return gs.CHANCE

        def chances(self, state):
            return ((1, 0.9), (2, 0.1), (3, 0))

        def outcome(self, state):
            return state or None

    outcomes = [
        record.outcome for record in gs.match(Lottery(), first, first, games=1000, seed=1).records
    ]
    assert 850 < outcomes.count(1) < 950
    assert set(outcomes) == {1, 2}


def test_a_long_game_is_cut_off_and_drawn():
    result = gs.match(Endless(), first, last, games=4, max_plies=30, seed=1)
    assert (result.draws, result.cut_off) == (4, 4)
    assert {len(record.moves) for record in result.records} == {30}


class Rotating:
    """A player with a memory."""

    turns = 0

    def __call__(self, game, state):
        moves = list(game.moves(state))
        self.turns += 1
        return moves[self.turns % len(moves)]


@pytest.mark.parametrize(
    "player",
    [
        gs.RandomPlayer(),
        gs.SearchPlayer(gs.alphabeta, seed=1, depth=2, table=gs.Table(1), jit=False),
        gs.SearchPlayer(gs.mcts, playouts=8, jit=False),
        Rotating(),
    ],
    ids=["random", "alphabeta", "mcts", "rotating"],
)
def test_one_seed_gives_one_result_whatever_the_workers(player):
    def play(seed, executor=None):
        rival = gs.RandomPlayer(seed=5)
        return gs.match(ConnectFour(), player, rival, games=7, seed=seed, executor=executor)

    with ThreadPoolExecutor(3) as executor:
        assert play(1) == play(1, executor) == play(1) != play(2)


def test_a_match_with_no_seed_can_be_repeated_even_with_the_random_module():
    def chooser(game, state):
        return random.choice(list(game.moves(state)))

    before = random.getstate()
    result = gs.match(ConnectFour(), chooser, chooser, games=4)
    assert random.getstate() == before
    random.random()
    assert gs.match(ConnectFour(), chooser, chooser, games=4, seed=result.seed) == result


def test_it_reports_nodes_and_leaves_compiling_out_of_the_time(monkeypatch):
    compiles = []
    monkeypatch.setattr("gamesearch.matches.clocks.compile_clock", lambda: sum(compiles))

    def searcher(game, state):
        result = gs.minimax(game, state, depth=1, jit=False)
        compiles.append(100)
        return gs.Result(**vars(result) | {"stats": gs.Stats(nodes=7)})

    result = gs.match(GAME, gs.SearchPlayer(searcher), first, games=2, seed=1)
    assert result.nodes_per_move == (7, None)
    assert result.seconds_per_move[0] == 0 < result.seconds_per_move[1]
    assert "searcher: 0.00 ms and 7 nodes a move" in str(result)


def failing_from_the_third_game(failure):
    games = set()

    def faulty(game, state):
        games.add(random.getstate())  # Each game seeds it anew.
        return failure() if len(games) > 2 else first(game, state)

    return faulty


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize(
    ("failure", "kind", "message"),
    [
        (lambda: 99, gs.IllegalMoveError, "returned 99, which is not a legal move"),
        (lambda: None, gs.IllegalMoveError, "returned None"),
        (lambda: 1 / 0, gs.MatchError, "raised ZeroDivisionError"),
    ],
)
def test_a_fault_names_the_player_and_the_game_and_loses_nothing(failure, kind, message, workers):
    player, file = failing_from_the_third_game(failure), io.StringIO()
    with (
        ThreadPoolExecutor(1) as pool,
        pytest.raises(kind, match=rf"In game 3, after .*, player b \(faulty\) {message}") as caught,
    ):
        gs.match(GAME, first, player, seed=1, record=file, executor=pool if workers else None)
    assert caught.value.result.games == len(file.getvalue().splitlines()) == 2
    assert isinstance(caught.value.__cause__, ZeroDivisionError | gs.IllegalMoveError)


def test_ctrl_c_loses_nothing():
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        gs.match(GAME, first, failing_from_the_third_game(interrupt), seed=1)
    assert caught.value.result.games == 2


def test_progress_follows_each_game_and_stop_ends_the_match():
    stop, seen = threading.Event(), []

    def progress(so_far):
        seen.append(so_far.games)
        if so_far.games == 3:
            stop.set()

    assert gs.match(GAME, first, last, seed=1, progress=progress, stop=stop).games == 3
    assert seen == [1, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"opening": -1}, "opening must be"),
        ({"max_plies": 0}, "max_plies must be"),
        ({"names": "ab"}, "names must be"),
        ({"record": 3}, "record must be"),
        ({"progress": 3}, "progress must be"),
        ({"executor": 2}, "executor must be"),
        ({"state": (0b111, 0b11000)}, "the game is over"),
        ({"b": gs.RandomPlayer}, "b is a class"),
        ({"b": "random"}, "b must be a function"),
        ({"b": gs.alphabeta}, r"pass SearchPlayer\(alphabeta"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(gs.OptionError, match=message):
        gs.match(GAME, **{"a": first, "b": first} | options)


def test_elo_follows_the_logistic_scale():
    assert elo(75, 0, 25) == elo(50, 50, 0) == pytest.approx(190.85, abs=0.01)
    # Wilson's interval for 75 of 100 is 0.6570 to 0.8245.
    assert elo_interval(75, 0, 25) == pytest.approx((112.9, 268.8), abs=0.1)


def test_elo_stays_sensible_for_a_clean_sweep_and_for_all_draws():
    lows = [elo_interval(games, 0, 0)[0] for games in (1, 10, 100, 1000)]
    assert lows == sorted(lows)
    assert lows[0] < 0 < lows[1]
    assert lows[2] < elo(99, 1, 0) < elo(100, 0, 0) < elo_interval(100, 0, 0)[1] == math.inf
    assert elo_interval(0, 0, 100) == pytest.approx((-math.inf, -lows[2]))
    assert 5 < elo_interval(0, 100, 0)[1] < 30


@pytest.mark.parametrize("odds", [(5, 0, 5), (6, 3, 1), (1, 18, 1), (48, 1, 1), (1, 30, 0)])
def test_the_interval_holds_the_truth_about_95_times_in_100(odds):
    rng, truth, held = random.Random(1), elo(*odds), 0
    for _ in range(1000):
        results = rng.choices("wdl", odds, k=60)
        low, high = elo_interval(*map(results.count, "wdl"))
        held += low <= truth <= high
    assert held >= 925


def test_the_command_prints_a_report_or_json(capsys):
    arguments = ["match", "tic-tac-toe", "alphabeta:table=1", "random", "--no-jit"]
    arguments += ["--games", "6", "--seed", "1"]
    assert main([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["games"], report["losses"], report["seed"]) == (6, 0, 1)
    assert main(arguments) == 0
    assert f"alphabeta:table=1 against random: {report['wins']} wins" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [("KeyboardInterrupt", 130, "Stopped after"), ("KeyError(7)", 1, "raised KeyError: 7")],
)
def test_the_command_reports_the_finished_games_after_a_fault(
    fault, code, message, tmp_path, capsys
):
    path = tmp_path / "faulty_player.py"
    path.write_text(
        "calls = []\n"
        "def play(game, state, patience):\n"
        "    calls.append(state)\n"
        f"    if len(calls) > patience: raise {fault}\n"
        "    return game.moves(state)[0]\n"
    )
    assert main(["match", "tic-tac-toe", f"{path}:play:patience=9", "random", "--json"]) == code
    out, err = capsys.readouterr()
    assert 2 <= json.loads(out)["games"] <= 9
    assert message in err


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ("serch", "Did you mean search?"),
        ("search:3", "needs a name"),
        ("search:dept=3", "Its options are"),
        ("search:evaluate=best", "evaluate must be file.py:function"),
        ("mine.py", "name the player"),
    ],
)
def test_the_command_names_a_bad_player(player, message, capsys):
    assert main(["match", "tic-tac-toe", player, "random"]) == 2
    assert message in capsys.readouterr().err
