"""Saving and loading tables and tablebases."""

import json
import os
import struct
import subprocess
import sys
import zlib
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import Kalah, TicTacToe
from tests.support.graphs import oracle, positions
from tests.support.playouts import reachable
from tests.support.wild_graphs import Disguised, Pile, endless_values

FILES = Path(__file__).parent / "files"
PREAMBLE = struct.Struct("<8sIIQII")
Side = IntEnum("Side", {"FIRST": 0, "SECOND": 1})
Name = StrEnum("Name", ["PILE"])


class Hinted(Pile):
    def evaluate(self, state):
        return stones(state) / 3

    def candidates(self, state):
        return self.moves(state)

    def noisy_moves(self, state):
        return []

    def bounds(self, state):
        return gs.LOSS + 1, gs.WIN - 1


def stones(state):
    return state[0] % 4 * (1 - 2 * state[1])


def filled_table(game, **options):
    table = gs.Table(1)
    gs.alphabeta(game, table=table, **options)
    return table


def edited(**members):
    """Another version of the class `Pile`."""
    return type("Pile", (Pile,), members)


def rewrite(path, **fields):
    """Change the header, and keep the checksums right."""
    data = path.read_bytes()
    magic, version, length, body, _, checksum = PREAMBLE.unpack_from(data)
    header = json.dumps(json.loads(data[32 : 32 + length]) | fields).encode()
    preamble = PREAMBLE.pack(magic, version, len(header), body, zlib.crc32(header), checksum)
    path.write_bytes(preamble + header + data[32 + length :])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"


@pytest.fixture(params=["Table", "Tablebase"])
def kind(request):
    return getattr(gs, request.param)


@pytest.fixture
def save(kind, path):
    return lambda game: (filled_table if kind is gs.Table else gs.tabulate)(game).save(path)


def test_a_table_saved_on_one_path_serves_the_other(jit, path):
    game, table = TicTacToe(), gs.Table(1)
    for depth in None, 2, 3, 4:
        gs.alphabeta(game, depth=depth, table=table, jit=jit)
    table.save(path)
    loaded = gs.Table.load(path, game)
    assert (len(loaded), loaded.megabytes) == (len(table), 1)
    assert path.stat().st_size < 500 + 28 * len(table)
    for depth in None, 2, 3, 4:
        kept, read = (
            gs.alphabeta(game, depth=depth, table=t, jit=not jit) for t in (table, loaded)
        )
        assert read == kept and read.stats.nodes < 100


def test_both_paths_write_the_same_tablebase(tmp_path):
    game = TicTacToe()
    for jit in False, True:
        gs.tabulate(game, jit=jit).save(tmp_path / str(jit))
    assert (tmp_path / "True").read_bytes() == (tmp_path / "False").read_bytes()
    loaded = gs.Tablebase.load(tmp_path / "True", game)
    truth = endless_values(game, game.initial())
    assert len(loaded) == len(truth)
    assert {state: loaded.value(state) for state in truth} == truth


@settings(max_examples=25)
@given(positions(False), st.lists(st.none() | st.integers(0, 6)), st.sampled_from([1e-9, 0.01]))
def test_a_loaded_table_changes_no_answer(tmp_path, position, depths, megabytes):
    (game, state), table = position, gs.Table(0.01)
    for depth in depths:
        gs.pvs(game, state, depth=depth, table=table)
    table.save(tmp_path / "saved")
    loaded = gs.Table.load(tmp_path / "saved", game, megabytes=megabytes)
    for depth in None, 1, 2, 3, 4, 5, 6:
        result = gs.alphabeta(game, state, depth=depth, table=loaded)
        assert (result.value, result.line) == oracle(game, state, depth)


@pytest.mark.parametrize(
    "key",
    [
        lambda state: f"{state}\udc80é",
        lambda state: frozenset({str(state[0]), ("side", state[1]), None, b"\xff"}),
        lambda state: (1 << 2000 * state[0]) * (1 - 2 * state[1]),
        lambda state: state if state[0] % 2 else str(state),
        lambda state: (state[0] + 0.1, bool(state[1])),
        lambda state: (state[0] + 0.1, np.int8(state[1]), float("inf"), "x"),
        lambda state: (Name.PILE, state[0], Side(state[1])),
        lambda state: np.array([state], np.int16),
        lambda state: ("pile", np.array(state)),
        bytes,
    ],
)
def test_keys_of_plain_data(key, path):
    game = Disguised(Pile(8), key)
    gs.tabulate(game).save(path)
    loaded, truth = gs.Tablebase.load(path, game), endless_values(game, (8, 0))
    assert {state: loaded[state].value for state in truth} == truth

    table = filled_table(game)
    table.save(path)
    assert gs.alphabeta(game, table=gs.Table.load(path, game)) == gs.alphabeta(game, table=table)


def test_other_keys_are_refused_and_the_old_file_is_kept(save, path):
    @dataclass(frozen=True)
    class Heap:
        state: tuple

    path.write_text("old")
    with pytest.raises(gs.GameError, match=r"plain data.*Heap.*`key\(state\)`"):
        save(Disguised(Pile(), Heap))
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (TicTacToe(), "Pile, and this is TicTacToe"),
        (Pile(11), r"size or setup \(stones=10\), and this one has stones=11"),
        (Pile(most=2), "most=2"),
        (edited(outcome=lambda _, state: None if state[0] else state[1])(), "plays differently"),
        (edited(to_move=lambda _, state: 1 - state[1])(), "plays differently"),
        (edited(key=lambda _, state: state[::-1])(), "plays differently"),
        (edited(key=lambda _, state: object())(), "plays differently"),
        (edited(moves=lambda g, s: [1] if s == (4, 1) else Pile.moves(g, s))(), "differently"),
    ],
)
def test_another_game_is_refused(kind, save, path, other, cause):
    save(Pile())
    with pytest.raises(gs.FormatError, match=f"another game.*{cause}"):
        kind.load(path, other)


def test_a_rule_that_shows_only_at_the_end_of_a_long_game(path):
    gs.tabulate(Pile(2000)).save(path)
    with pytest.raises(gs.FormatError, match="plays differently"):
        gs.Tablebase.load(path, edited(outcome=lambda _, state: None if state[0] else 1)(2000))


def test_many_moves_in_another_order(path):
    gs.tabulate(Pile(100, 50)).save(path)
    backwards = edited(moves=lambda game, state: Pile.moves(game, state)[::-1])
    assert len(gs.Tablebase.load(path, backwards(100, 50))) > 100
    with pytest.raises(gs.FormatError, match="plays differently"):
        gs.Tablebase.load(path, edited(moves=lambda g, s: Pile.moves(g, s)[:49])(100, 50))


def test_harmless_edits_keep_a_file_opening(kind, save, path):
    @dataclass(frozen=True)
    class Options(Pile):
        verbose: bool = False
        jit: bool = False

        def moves(self, state):
            return reversed(super().moves(state))

        def move_name(self, state, take):
            return f"take {take}"

        def evaluate(self, state):
            return stones(state)

    Options.__name__ = "Pile"
    save(Pile())
    assert len(kind.load(path, Options())) == len(kind.load(path, Pile())) > 10


def test_a_file_from_a_script_opens_in_a_module_with_another_hash_seed(tmp_path):
    (tmp_path / "words.py").write_text(
        "import gamesearch as gs\n"
        "class Words:\n"
        "    def initial(self): return frozenset(['a', 'bb', 'ccc', 'dddd', 'eeeee'])\n"
        "    def to_move(self, left): return len(left) % 2\n"
        "    def moves(self, left): return left\n"
        "    def play(self, left, word): return left - {word}\n"
        "    def outcome(self, left): return len(min(left)) if len(left) == 1 else None\n"
        "if __name__ == '__main__': gs.tabulate(Words()).save('saved')\n"
    )
    load = (
        "from words import *; print(gs.Tablebase.load('saved', Words())[Words().initial()].value)"
    )
    for seed, arguments in ("1", ["words.py"]), ("2", ["-c", load]):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        output = subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=environment
        )
    assert output.strip() == b"3"


def test_an_evaluator_that_was_passed_is_checked_when_it_is_known(path):
    filled_table(Pile(), depth=3, evaluate=stones).save(path)
    with pytest.raises(gs.FormatError, match="another evaluator"):
        gs.Table.load(path, Pile(), evaluate=lambda state: -stones(state))

    gs.Table.load(path, Pile()).save(path)
    table = gs.Table.load(path, Pile())
    assert gs.alphabeta(Pile(), (3, 0), table=table).solved
    for other in None, lambda state: stones(state) + 1e-6:
        with pytest.raises(gs.FormatError, match="another evaluator"):
            gs.alphabeta(Pile(), depth=3, evaluate=other, table=table)
    rewritten = gs.alphabeta(Pile(), depth=3, evaluate=lambda s: float(stones(s)), table=table)
    assert rewritten.stats.table_hits


def test_the_games_own_evaluator_is_checked_at_once(path):
    game = edited(evaluate=lambda _, state: stones(state))()
    filled_table(game, depth=3).save(path)
    for other in Pile(), edited(evaluate=lambda _, state: state[0])():
        with pytest.raises(gs.FormatError, match="another evaluator"):
            gs.Table.load(path, other)
    assert len(gs.Table.load(path, Pile(), evaluate=stones))
    with pytest.raises(gs.FormatError, match="another evaluator"):
        gs.alphabeta(game, depth=3, evaluate=sum, table=gs.Table.load(path, game))


def test_estimates_that_rest_on_changed_hints_are_dropped(path):
    game, table = Pile(30), gs.Table(1)
    gs.search(game, depth=3, table=table)
    table.save(path)
    assert len(gs.Table.load(path, game)) == len(table) > 0
    assert len(gs.Table.load(path, edited(noisy_moves=lambda _, state: [1])(30))) == 0


def test_a_game_that_changed_since_the_search_is_not_saved_as_its_new_self(kind, path):
    game = Pile()
    results = filled_table(game) if kind is gs.Table else gs.tabulate(game)
    object.__setattr__(game, "most", 2)
    with pytest.raises(gs.OptionError, match=r"has changed.*most"):
        results.save(path)


def test_an_unused_table(path):
    gs.Table(2).save(path)
    table = gs.Table.load(path, Pile())
    assert (len(table), table.megabytes) == (0, 2)
    assert gs.alphabeta(Pile(), table=table).winner == 0


def test_every_cut_and_every_damaged_byte_is_noticed(kind, save, path):
    save(game := Pile(2))
    data = path.read_bytes()
    for at in range(len(data)):
        path.write_bytes(data[:at])
        with pytest.raises(gs.FormatError, match="cut short"):
            kind.load(path, game)
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        with pytest.raises(gs.FormatError, match="newer" if 8 < at < 12 else "damaged"):
            kind.load(path, game)
    path.write_bytes(data + b"\0")
    with pytest.raises(gs.FormatError, match="damaged"):
        kind.load(path, game)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entries": 10**15}, "claims a size"),
        ({"sections": [["words", 10**15]]}, "claim a size"),
        ({"key_shape": {"bytes": 10**15}}, "claims a size"),
        ({"key_shape": {"array": ["O", [1]]}}, "damaged"),
        ({"key_shape": None}, "damaged"),
        ({"sections": None}, "damaged"),
        ({"game": 3}, "damaged"),
        ({"kind": []}, "damaged"),
    ],
)
def test_a_header_that_makes_no_sense(kind, save, path, fields, cause):
    save(Pile())
    rewrite(path, **fields)
    with pytest.raises(gs.FormatError, match=cause):
        kind.load(path, Pile())


def test_an_absurd_table_size(path):
    filled_table(Pile()).save(path)
    rewrite(path, megabytes=1e12)
    with pytest.raises(gs.FormatError, match=r"claims a size of 1e\+12 megabytes"):
        gs.Table.load(path, Pile())
    assert len(gs.Table.load(path, Pile(), megabytes=1))
    rewrite(path, megabytes=-1)
    with pytest.raises(gs.FormatError, match="damaged"):
        gs.Table.load(path, Pile())


def test_the_wrong_kind_of_file(path):
    gs.tabulate(Pile()).save(path)
    with pytest.raises(gs.FormatError, match=r"use Tablebase\.load"):
        gs.Table.load(path, Pile())
    with pytest.raises(gs.FormatError, match="not a gamesearch file"):
        gs.Table.load(__file__, Pile())
    with pytest.raises(FileNotFoundError, match=r"missing.saved"):
        gs.Table(1).save(path.parent / "missing" / "saved")
    with pytest.raises(IsADirectoryError):
        gs.Table(1).save(path.parent)


def test_a_failed_write_keeps_the_old_file(save, path, monkeypatch):
    def fail(descriptor):
        raise OSError("the disk is full")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="full"):
        save(Pile())
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs permissions and links")
def test_permissions_and_links_are_those_of_a_normal_write(kind, save, path):
    normal = path.with_name("normal")
    normal.touch()
    save(Pile())
    assert path.stat().st_mode == normal.stat().st_mode
    path.unlink()
    path.symlink_to(normal)
    normal.chmod(0o640)
    save(Pile())
    assert path.is_symlink() and normal.stat().st_mode & 0o777 == 0o640
    assert len(kind.load(normal, Pile()))


# These files stand for those on users' disks. Never make them again: mend the reader.
@pytest.mark.parametrize("name", ["numbers", "objects"])
def test_version_1_files_still_open(name):
    game = Pile() if name == "numbers" else Disguised(Pile(), lambda s: (frozenset({str(s)}), 0.5))
    tablebase = gs.Tablebase.load(FILES / f"version-1-{name}.tablebase", game)
    truth = endless_values(game, (10, 0))
    assert {state: tablebase[state].value for state in truth} == truth
    assert sorted(tablebase) == sorted(truth)
    result = gs.search(game, (11, 1), depth=1, tablebase=tablebase)
    assert result.value == oracle(game, (11, 1))[0]

    table = gs.Table.load(FILES / f"version-1-{name}.table", game, evaluate=stones)
    for depth in 3, None:
        options = {"depth": depth, "evaluate": stones}
        warm, cold = (gs.alphabeta(game, table=t, **options) for t in (table, gs.Table(1)))
        assert (warm.value, warm.line) == oracle(game, (10, 0), depth, stones)
        assert warm.stats.nodes < cold.stats.nodes


@pytest.mark.parametrize("jit", [False, True], ids=["python", "compiled"])
def test_version_1_files_of_kalah_still_serve_although_their_keys_have_the_score(jit):
    game = Kalah(2, 3)
    tablebase = gs.Tablebase.load(FILES / "version-1-kalah.tablebase", game)
    states = [state for state in reachable(game) if game.outcome(state) is None]
    assert all(tablebase[state].value == oracle(game, state)[0] for state in states)

    game = Kalah(3, 3)
    table = gs.Table.load(FILES / "version-1-kalah.table", game)
    warm, cold = (gs.solve(game, table=each, jit=jit) for each in (table, gs.Table(1)))
    assert warm.value == cold.value == 2
    assert warm.stats.nodes < cold.stats.nodes / 4


def test_a_version_1_file_of_a_long_wide_game_with_hints_still_opens():
    assert len(gs.Table.load(FILES / "version-1-hints.table", Hinted(10**6, 40))) == 41
