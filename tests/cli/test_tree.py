"""`gamesearch tree` and `gamesearch compare`."""

import io
import json
import sys

import pytest

import gamesearch as gs
from gamesearch.cli import main
from gamesearch.games import TicTacToe, Tree
from tests.support.trees import nested_value, ordered_tree

BOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
UNIFORM = [(2, 1), (2, 6), (3, 4), (3, 5), (4, 3), (5, 4)]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*argv, code=0):
        assert main(argv) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return run


@pytest.fixture
def compare(run):
    def compare(*argv):
        return {
            row["variant"]: row for row in json.loads(run("compare", *argv, "--json"))["variants"]
        }

    return compare


@pytest.mark.parametrize(
    ("flags", "searcher", "options"),
    [
        ("", gs.alphabeta, {}),
        ("--algorithm negamax --depth 1", gs.negamax, {"depth": 1}),
        ("--algorithm mtdf --guess -4", gs.mtdf, {"guess": -4}),
        ("--fail hard --window -5,2", gs.alphabeta, {"fail": "hard", "window": (-5, 2)}),
        ("--window -inf 2.5", gs.alphabeta, {"window": (-float("inf"), 2.5)}),
    ],
)
def test_flags_choose_the_search(run, flags, searcher, options):
    assert run("tree", BOOK, *flags.split()) == f"{gs.trace(searcher, Tree(BOOK), **options)}\n"


def test_a_game_with_a_position_a_depth_and_a_table(run):
    game = TicTacToe()
    traced = gs.trace(gs.alphabeta, game, gs.replay(game, "1 5"), depth=4, table=gs.Table())
    assert traced.result.stats.table_hits
    assert run("tree", "tic-tac-toe", "1", "5", "--depth", "4", "--table") == f"{traced}\n"


def test_min_can_start(run):
    assert "value 6" in run("tree", BOOK, "--root", "min")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(run, tmp_path, encoding):
    text = "# übung 1\r\n3\r\n3,3,3\r\n\r\n3,12,8,2,4,6,14,5,2\r\n"
    (tmp_path / "my tree.csv").write_bytes(text.encode(encoding))
    assert run("tree", "my tree.csv") == run("tree", BOOK)


def test_standard_input_and_a_plain_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(BOOK.encode())))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["tree", "-"]) == 0
    assert b"<=2  (3, +inf)" in sys.stdout.buffer.getvalue()


def test_output(run, tmp_path):
    traced = gs.trace(gs.alphabeta, Tree(BOOK))
    assert "Wrote steps.html" in run("tree", BOOK, "-o", "steps.html")
    assert (tmp_path / "steps.html").read_text("utf-8") == traced.to_html()
    assert run("tree", BOOK, "--format", "svg", "--sideways") == traced.to_svg(sideways=True)


@pytest.mark.parametrize(
    ("argv", "code", "cause"),
    [
        ("bad.txt", 1, "bad.txt: line 2, column 4: 'x' is not a leaf"),
        ("none.txt", 2, "there is no file none.txt"),
        ("good.txt -o good.txt", 2, "holds the tree"),
        ("good.txt -o tree.png", 2, "must end in"),
        ("good.txt --window 5", 2, "--window takes two numbers"),
        ("good.txt --algorithm pvs --fail hard", 2, "--fail does not apply"),
        ("tic-tac-toe --root min", 2, "only to a tree"),
        ("connect-four -o good.txt", 1, "more than 2,000 nodes"),
        ("good.txt --max-nodes 2", 1, "raise --max-nodes"),
    ],
)
def test_a_mistake_is_named_and_spoils_no_file(run, tmp_path, argv, code, cause):
    (tmp_path / "bad.txt").write_text("[1,\n[2,x]]")
    (tmp_path / "good.txt").write_text(BOOK)
    assert cause in run("tree", *argv.split(), code=code)
    assert (tmp_path / "good.txt").read_text() == BOOK


@pytest.mark.parametrize("fail", ["soft", "hard"])
@pytest.mark.parametrize(("branching", "depth"), UNIFORM)
def test_alphabeta_meets_knuth_and_moores_bounds(branching, depth, fail):
    trees = [ordered_tree(branching, depth, best_first=first) for first in (True, False)]
    results = [gs.alphabeta(Tree(tree), fail=fail) for tree in trees]
    assert [result.value for result in results] == [nested_value(tree) for tree in trees]
    best, worst = (result.stats for result in results)
    assert best.leaves == branching ** -(-depth // 2) + branching ** (depth // 2) - 1
    assert worst.leaves == branching**depth
    assert worst.nodes == sum(branching**ply for ply in range(depth + 1))


def test_compare_prints_one_table(run):
    rows = [" ".join(line.split()[:-1]) for line in run("compare", BOOK).splitlines()]
    assert rows[0] == "Variant Value Move Nodes Pruned Branching"
    assert "minimax 3 0 13 0.0% 3.00" in rows
    assert "alphabeta, fail-soft 3 0 11 15.4% 2.70" in rows  # 1 + 2.70 + 2.70**2 is 11.


def test_compare_on_either_path(compare, jit):
    rows = compare("tic-tac-toe", "1 2", "--seconds", "600", "--jit" if jit else "--no-jit")
    assert len(rows) == 10
    assert {row["value"] for row in rows.values()} == {gs.WIN - 5}
    state = gs.replay(TicTacToe(), "1 2")
    whole, pruned = (each(TicTacToe(), state, jit=False) for each in (gs.minimax, gs.pvs))
    assert rows["pvs"]["pruned"] == pytest.approx(1 - pruned.stats.nodes / whole.stats.nodes)


def test_variants_that_run_too_long_are_cut_off_and_marked(run, compare):
    argv = "connect-four", "--seconds", "0.02", "--no-jit"
    assert all(row["cut_off"] and row["value"] is None for row in compare(*argv).values())
    assert run("compare", *argv, "--depth", "30").count(" cut off  ") == 9


def test_a_variant_that_fails_spoils_no_other(compare, tmp_path):
    (tmp_path / "listed.py").write_text(
        "class Listed:\n"
        "    def initial(self): return []\n"
        "    def to_move(self, state): return len(state) % 2\n"
        "    def moves(self, state): return 1, 2\n"
        "    def play(self, state, move): return [*state, move]\n"
        "    def outcome(self, state): return sum(state) if len(state) == 3 else None\n"
        "    def key(self, state): return state\n"
    )
    rows = compare("listed.py")
    assert rows["pvs"]["value"] == 5
    assert "hashable" in rows["pvs, table"]["error"]


def test_a_game_of_chance_gets_expectiminimax(run, compare):
    assert list(compare("pig", "--depth", "3", "--no-jit")) == ["expectiminimax"]
    assert "p=0.167" in run("tree", "pig", "--depth", "2")
