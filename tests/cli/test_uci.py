"""`gamesearch uci`. python-chess is the GUI, and its boards say what is legal."""

import logging
import subprocess
import sys
from contextlib import contextmanager

import chess
import chess.engine
import pytest
from chess.engine import Cp, Limit, Mate

import gamesearch as gs
from gamesearch.adapters import Chess
from gamesearch.cli.uci.go import read_go
from gamesearch.cli.uci.info import score
from gamesearch.cli.uci.positions import PositionReader
from gamesearch.engine.search.jobs import new_deepening
from gamesearch.result import make_result
from gamesearch.runtime.job import Job
from gamesearch.runtime.limits import Limits
from gamesearch.table.table import contents_of
from tests.support import ROOT
from tests.support.chess_0x88 import Chess88
from tests.support.terminal import run

COMMAND = [sys.executable, "-m", "gamesearch", "uci"]
OWN = f"{ROOT / 'tests' / 'support' / 'chess_0x88.py'}:Chess88"
MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"

both_games = pytest.mark.parametrize("game", ["chess", OWN], ids=["adapter", "own"])


def answers(*commands, game="chess"):
    done = run("uci", game, typed="\n".join(commands))
    assert done.code == 0, done.err
    return done.out.splitlines()


def best_moves(lines):
    return [line.split()[1] for line in lines if line.startswith("bestmove")]


def field(line, name):
    return line.split()[line.split().index(name) + 1]


@contextmanager
def client(*arguments):
    """python-chess logs whatever it cannot read, and here that is a failure."""
    complaints = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = complaints.append
    chess.engine.LOGGER.addHandler(handler)
    try:
        with chess.engine.SimpleEngine.popen_uci([*COMMAND, *arguments], timeout=300) as engine:
            yield engine
            engine.quit()
            assert engine.returncode.result() == 0
    finally:
        chess.engine.LOGGER.removeHandler(handler)
    assert complaints == []


@pytest.fixture(scope="module")
def engine():
    with client() as engine:
        yield engine


class Pipe:
    """The engine's process, line by line."""

    def __init__(self, process):
        self.process = process

    def send(self, *commands):
        print(*commands, sep="\n", file=self.process.stdin, flush=True)

    def until(self, words):
        lines = []
        while not lines or words not in lines[-1]:
            lines.append(self.process.stdout.readline())
            assert lines[-1], lines
        return lines


@contextmanager
def piped(*arguments):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *arguments], text=True, **streams) as process:
        try:
            yield Pipe(process)
        finally:
            process.kill()


def play_out(engine, board, limit, **options):
    while not board.is_game_over(claim_draw=True):
        played = engine.play(board, limit, info=chess.engine.INFO_ALL, **options)
        assert played.info["pv"][0] == played.move
        assert played.move in board.legal_moves
        board.push(played.move)
    return board.outcome(claim_draw=True)


def test_a_whole_game(engine):
    assert play_out(engine, chess.Board(), Limit(nodes=60), game="whole")


def test_a_game_with_pondering_on_a_clock_ends_in_mate(engine):
    clocks = {"white_clock": 600, "black_clock": 600, "white_inc": 1, "black_inc": 1}
    board = chess.Board("8/1k6/7R/6R1/8/8/8/4K3 w - - 0 1")
    limit = Limit(depth=3, remaining_moves=20, **clocks)
    while not board.is_game_over():
        played = engine.play(board, limit, ponder=True, game="ponder")
        board.push(played.move)
        if played.ponder:
            board.push(played.ponder)
    assert board.outcome().winner == chess.WHITE


def test_a_compiled_class_of_ones_own_plays_as_it_does_in_python():
    games = []
    for flag in "--jit", "--no-jit":
        with client(OWN, flag) as engine:
            assert engine.id["name"].startswith("Chess88 on gamesearch")
            assert (engine.options["Threads"].max > 1) == (flag == "--jit")
            games.append(chess.Board("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 1"))
            assert play_out(engine, games[-1], Limit(depth=2))
            if flag == "--jit":
                engine.configure({"Threads": 2})
                found = engine.analyse(chess.Board(MATE_IN_TWO), Limit(depth=4))
                assert found["score"].relative == Mate(2)
    assert games[0].move_stack == games[1].move_stack


def test_all_is_compiled_before_readyok_and_nothing_before_uciok(monkeypatch):
    kernels, prepare = set(), Job.prepare

    def noting(job, kernel, counters):
        kernels.add((kernel, job.is_compiled))
        return prepare(job, kernel, counters)

    def prepared_for(*commands):
        kernels.clear()
        assert run("uci", OWN, "--jit", typed="\n".join(commands)).code == 0
        return set(kernels)

    monkeypatch.setattr(Job, "prepare", noting)
    assert prepared_for("uci") == set()
    ready = prepared_for("isready")
    assert ready and all(is_compiled for _, is_compiled in ready)
    assert prepared_for("position startpos moves g1f3 g8f6", "go depth 3") == ready


def test_a_repetition_does_not_start_another_compile(monkeypatch):
    game, table = Chess88(), gs.Table(megabytes=1)
    state = game.parse("r3k3/8/8/8/8/8/8/R3K2R w KQq - 0 1")
    gs.search(game, depth=1, table=table, jit=True)
    gs.search(game, state, depth=2, table=table, jit=True)
    monkeypatch.setattr("gamesearch.jit.runner.program_for", lambda *_: pytest.fail("a new route"))
    with new_deepening(game, state, limits=Limits(), table=table, jit=True, history=[state]) as job:
        assert (job.table, job.runner.route) == (None, "object")
        assert job.buckets.shape == contents_of(table).buckets.shape


def test_only_the_new_moves_of_a_game_are_played():
    game = Chess88()
    reader = PositionReader(game)

    def read(text):
        return reader.read(text.split(), chess960=False)

    first = read("startpos moves e2e4 e7e5")
    assert read("startpos moves e2e4 e7e5 g1f3").history[2] is first.state
    for moves in "e2e4", "e2e4 c7c5 g1f3", "d2d4 c7c5 g1f3", "":
        assert read(f"startpos moves {moves}").state == gs.replay(game, moves)
    assert read(f"fen {MATE_IN_ONE}") == (game.parse(MATE_IN_ONE), ())


@pytest.mark.parametrize("colour", chess.COLORS)
def test_scores_are_from_the_movers_side(engine, colour):
    def analysis(fen, depth, *moves):
        board = chess.Board(fen)
        for move in moves:
            board.push_san(move)
        board = chess.Board((board if colour else board.mirror()).fen())
        return board, engine.analyse(board, Limit(depth=depth))

    assert analysis(MATE_IN_TWO, 4)[1]["score"].relative == Mate(2)
    assert analysis(MATE_IN_TWO, 4, "Ra6")[1]["score"].relative == Mate(-1)
    board, found = analysis("4k3/8/8/8/8/8/PP6/R3K3 w - - 0 1", 2)
    assert found["score"].white() == Cp(gs.search(Chess(board), depth=2).value)
    assert found["score"].relative > Cp(500)
    assert (found["depth"], len(found["pv"])) == (2, 2)
    assert found["nodes"] > 0 and {"nps", "time"} <= found.keys()


@pytest.mark.parametrize(
    ("value", "bound", "mover", "words"),
    [
        (gs.WIN - 5, gs.Bound.LOWER, 0, "mate 3 lowerbound"),
        (gs.WIN - 6, gs.Bound.LOWER, 1, "mate -3 upperbound"),
        (gs.LOSS + 5, gs.Bound.UPPER, 1, "mate 3 lowerbound"),
        (gs.LOSS + 6, gs.Bound.UPPER, 0, "mate -3 upperbound"),
        (12.6, gs.Bound.EXACT, 1, "cp -13"),
    ],
)
def test_bounds_turn_with_the_side(value, bound, mover, words):
    result = make_result((), value, gs.Stats(), bound=bound, proven=False)
    assert score(result, mover) == f"score {words}"


def test_several_lines_and_chosen_moves(engine):
    board = chess.Board("4k3/8/8/3q1r2/4P3/8/8/4K3 w - - 0 1")
    rated = gs.analyze(Chess(board), depth=2)
    lines = engine.analyse(board, Limit(depth=2), multipv=3)
    assert [(each["pv"][0], each["score"].white()) for each in lines] == [
        (each.move, Cp(each.value)) for each in rated[:3]
    ]
    chosen = [rated[-1].move, rated[1].move]
    assert engine.play(board, Limit(depth=2), root_moves=chosen).move == rated[1].move
    assert engine.play(board, Limit(nodes=1), root_moves=chosen).move in chosen
    assert engine.play(board, Limit(time=0.05), root_moves=chosen).move in chosen


def test_castling_in_both_notations(engine):
    fen = "2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1"
    for board in chess.Board(fen), chess.Board(fen, chess960=True):
        board.push(engine.play(board, Limit(depth=1), root_moves=[board.parse_san("O-O-O")]).move)
        assert board.is_checkmate()
        assert engine.analyse(board, Limit(depth=1))["score"].relative == Mate(0)


@pytest.mark.parametrize(("go", "leave"), [("infinite", "stop"), ("ponder wtime 9", "ponderhit")])
def test_a_solved_search_waits_for_leave_to_answer(go, leave):
    with piped() as pipe:
        pipe.send(f"position fen {MATE_IN_ONE}", f"go {go}")
        lines = pipe.until("score mate 1")
        for _ in range(20):
            pipe.send("isready")
            lines += pipe.until("readyok")
        assert best_moves(lines) == []
        pipe.send(leave)
        *_, last_info, best = pipe.until("bestmove")
        assert (best, field(last_info, "pv")) == ("bestmove a1a8\n", "a1a8")

        pipe.send("position startpos", f"go {go}")
        pipe.until("depth 2")
        pipe.send("isready")
        assert best_moves(pipe.until("readyok") + pipe.until("depth 3")) == []
        pipe.send(leave)
        assert chess.Board().parse_uci(*best_moves(pipe.until("bestmove")))

        pipe.send("go depth 99", "quit")
        assert pipe.process.wait() == 0


def test_a_search_ends_when_nobody_listens():
    with piped() as pipe:
        pipe.send("go depth 99")
        pipe.until("depth 1")
        pipe.process.stdout.close()
        pipe.process.stdin.close()
        pipe.process.wait()
        assert pipe.process.stderr.read() == ""


def test_what_a_class_prints_stays_out_of_the_protocol(tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os, sys\n"
        "from gamesearch.adapters import Chess\n"
        "print('bestmove at import')\n"
        "class Loud(Chess):\n"
        "    def evaluate(self, board):\n"
        "        print('bestmove by print')\n"
        "        print('bestmove unflushed', file=sys.__stdout__)\n"
        "        os.write(1, b'bestmove from C')\n"
        "        return 77 if board.piece_at(16) and board.piece_at(8) else 0\n"
    )
    done = subprocess.run(
        [*COMMAND, tmp_path / "loud.py"], input="go depth 1", capture_output=True, text=True
    )
    *infos, best = done.stdout.splitlines()
    assert best == "bestmove b1a3"
    assert infos and all(line.startswith("info depth 1 multipv 1 score cp 77 ") for line in infos)
    assert all(words in done.stderr for words in ("import", "print", "unflushed", "from C"))


def test_at_the_end_of_input_only_searches_with_a_limit_are_finished():
    lines = answers("go depth 2", "position startpos moves e2e4", "go depth 3", "go infinite", "go")
    ends = [lines[index - 1] for index, line in enumerate(lines) if line.startswith("bestmove")]
    assert (len(ends), [field(line, "depth") for line in ends[:2]]) == (4, ["2", "3"])


def test_unknown_words_and_untimely_commands_are_ignored():
    lines = answers(
        *("", "joho", "stop", "ponderhit", "debug on", "register name go code 1"),
        "\t joho   isready \r",
        f"joho position joho fen {MATE_IN_ONE} joho",
        "go joho depth x depth 2 joho",
    )
    assert (lines[0], lines[-1]) == ("readyok", "bestmove a1a8")
    assert all(line.startswith("info depth") for line in lines[1:-1])


def test_the_limits_of_go():
    words = "wtime 1010 btime -5 winc 20 binc 30 movestogo 4 movetime 250 nodes 7 depth 9 mate 3"
    go = read_go(words.split(), 0, 10)
    assert (go.clock, go.seconds, go.nodes, go.depth) == (gs.Clock(1, 0.02, 4), 0.25, 7, 5)
    assert read_go(words.split(), 1, 10).clock == gs.Clock(0, 0.03, 4)
    assert read_go(["wtime", "10", "movestogo", "0"], 0, 0).clock == gs.Clock(0.01)
    assert int(field(answers("go nodes 100")[-2], "nodes")) == 100
    assert best_moves(answers(f"position fen {MATE_IN_TWO}", "go mate 2")) == ["a1a6"]
    for limit in "movetime 0", "movetime 30", "wtime -1", "wtime 300 btime 1", "nodes 1":
        assert chess.Board().parse_uci(*best_moves(answers(f"go {limit}")))


def test_options():
    def nodes(*between):
        lines = answers("go depth 3", *between, "go depth 3")
        return int(field(lines[-2], "nodes"))

    fresh = nodes("ucinewgame")
    assert nodes() < fresh
    assert nodes("setoption name clear HASH") == nodes("setoption name Hash value 1") == fresh
    assert answers(
        "setoption name Hash value 0", "setoption name Ponder value 3", "setoption name Own Book"
    ) == [
        "info string error: Hash must be from 1 to 65536, not '0'",
        "info string error: Ponder must be true or false, not '3'",
        "info string error: there is no option called 'Own Book'",
    ]
    page = (ROOT / "docs" / "uci.md").read_text("utf-8")
    names = [line[12:].split(" type")[0] for line in answers("uci") if line.startswith("option")]
    assert names and all(f"| `{name}` |" in page for name in names)


@both_games
def test_a_finished_game_has_no_move(game):
    mated, stalemated = "startpos moves f2f3 e7e5 g2g4 d8h4", "fen k7/2Q5/8/8/8/8/8/K7 b - - 0 1"
    for position, verdict in (mated, "mate"), (stalemated, "cp"):
        lines = answers(f"position {position}", "go depth 3", game=game)
        assert lines == [f"info depth 0 score {verdict} 0", "bestmove 0000"]


@both_games
@pytest.mark.parametrize("times", [2, 5])
def test_play_goes_on_past_a_repetition_that_nobody_claimed(game, times):
    moves = "h1h2 a8b8 h2h1 b8a8 " * times
    position = f"position fen k7/8/2K5/8/8/8/8/7R w - - 0 1 moves {moves}"
    assert "score mate 2 " in answers(position, "go depth 3", game=game)[-2]


@both_games
@pytest.mark.parametrize("clock", [99, 100, 160])
def test_play_goes_on_past_fifty_moves(game, clock):
    lines = answers(f"position fen 7k/8/8/8/8/8/P7/K5R1 w - - {clock} 90", "go depth 2", game=game)
    assert best_moves(lines)[0] in ("a2a3", "a2a4")


def test_bare_kings_still_move():
    fen = "7k/8/8/8/8/8/8/K7 w - - 0 1"
    lines = answers(f"position fen {fen}", "go wtime 1000")
    assert chess.Board(fen).parse_uci(*best_moves(lines))
    assert "score cp 0 " in lines[-2]


@both_games
def test_the_moves_of_the_position_count_towards_a_repetition(game):
    moves = "a1b1 h8g8 b1a1 g8h8 a1b1 h8g8 b1a1"
    position = f"position fen 7k/8/8/8/8/8/7P/K3R3 w - - 0 1 moves {moves}"
    lines = answers(position, "go depth 2", game=game)
    assert (best_moves(lines), field(lines[-2], "cp")) == (["g8h8"], "0")


@both_games
@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("startpos moves e2e4 e2e4", "move 2 of the position, 'e2e4', is not legal"),
        ("startpos moves e2e4 f7f6 d1h5 0000", "move 4 of the position"),
        ("fen 8/8", "error: "),
        ("", "needs `startpos` or `fen`"),
    ],
)
def test_a_refused_position_is_not_searched(game, position, cause):
    lines = answers(
        f"position {position}", "go depth 1", "position startpos", "go depth 1", game=game
    )
    assert lines[0].startswith("info string error: ") and cause in lines[0]
    assert [move == "0000" for move in best_moves(lines)] == [True, False]


def test_a_fault_in_the_rules_is_reported_and_the_engine_lives_on(tmp_path):
    (tmp_path / "faulty.py").write_text(
        "from gamesearch.adapters import Chess\n"
        "class Faulty(Chess):\n"
        "    def evaluate(self, board):\n"
        "        return 1 // board.pawns\n"
    )
    pawnless = "position fen 7k/8/8/8/8/8/8/KR6 w - - 0 1"
    commands = pawnless, "go depth 1", "position startpos", "go depth 1"
    lines = answers(*commands, game=tmp_path / "faulty.py")
    assert "info string error: ZeroDivisionError" in lines[0] and "line 4" in lines[0]
    assert [move == "0000" for move in best_moves(lines)] == [True, False]


def test_a_game_that_is_not_chess_is_refused():
    done = run("uci", "connect-four", typed="uci\n")
    assert (done.code, done.out) == (1, "")
    assert "names such as e2e4" in done.err
