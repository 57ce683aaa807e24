"""Finding compiled rules that are valid for a game, and deciding which numbers to fold.

Numbers are folded until one is seen to change. The members that read it are then compiled once
more, to load their numbers at run time. There are three compilation units: the rules proper,
`evaluate` and the keys. So new weights in an evaluator leave the board's size folded, and all
searchers share the rules proper. A search that uses `Extras` has a fourth unit for those.
"""

import logging
import pickle
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

from gamesearch.introspection.bytecode import digest_of
from gamesearch.introspection.versions import annotations_of
from gamesearch.jit import cache as disk
from gamesearch.jit.cache import LruCache
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.lock import compiling
from gamesearch.jit.numeric.data import widest
from gamesearch.jit.numeric.exact.forms import (
    ADDRESS,
    BIT,
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    WORD,
    Form,
    Tuple,
    form_of,
)
from gamesearch.jit.numeric.reads import Read, ReadLog, paths_of
from gamesearch.jit.shapes import GameShapes, classes_in
from gamesearch.kernel.rules import BY_PLAYER, MEMBERS, TAKE_A_MOVE, Rules
from gamesearch.kernel.threads import MEGABYTE

KEYS = ("key", "exact_key")
UNITS = (tuple(name for name in MEMBERS if name not in ("evaluate", *KEYS)), ("evaluate",), KEYS)
REQUIRED = {"to_move", "moves", "play", "outcome", "evaluate", *KEYS}
"""If one of these is refused, no search with these rules can take the route."""
MOVE_LISTS = ("moves", "candidates", "noisy_moves", "chances")
ITERATORS = (*MOVE_LISTS, *BY_PLAYER)
SCALARS = (WORD, DOUBLE, BIT, ADDRESS)

_MOST_VERSIONS = 12


class Unit(NamedTuple):
    """Some members as LLVM functions, named `rules.<member>`."""

    reads: tuple[Read, ...]
    frames: dict[str, tuple[int, ...]]
    """The scalars of each iterator, by their places in `SCALARS`."""
    refusals: dict[str, str]
    bitcode: bytes
    digest: str
    is_general: bool
    """Whether it was compiled because a number had changed, and so loads its numbers."""
    rules_digest: str
    """The digest of the rules proper that it was compiled with, unless it is that unit."""

    @property
    def size(self) -> int:
        return len(self.bitcode) + 500 * len(self.reads)


class BoundUnit(NamedTuple):
    """A unit, and the reads of one game's objects that showed it to be valid for that game."""

    unit: Unit
    log: ReadLog


_used: LruCache[str, list[Unit]] = LruCache(32 * MEGABYTE)


def units_of(rules: Rules[Any, Any]) -> tuple[tuple[str, ...], ...]:
    return (*UNITS, rules.extra_members) if rules.extra_members else UNITS


def answer_of(name: str, shapes: GameShapes) -> Form:
    """The form of a member's answer, or of each of its answers."""
    move = form_of(shapes.move)
    return {
        "to_move": INT,
        "play": form_of(shapes.state),
        "without_score": form_of(shapes.state),
        "key": form_of(shapes.key),
        "exact_key": form_of(shapes.exact_key),
        "bounds": Tuple((FLOAT, FLOAT)),
        "outcome": Tuple((BOOL, FLOAT)),
        "chances": Tuple((move, FLOAT)),
    }.get(name, move if name in MOVE_LISTS else FLOAT)


def code_of(member: object) -> str:
    """A digest of a member's own bytecode, or else the name of its class."""
    function = getattr(member, "__func__", member)
    code = getattr(function, "__code__", None)
    return digest_of(code) if code else type(function).__qualname__


def variant_of(game: object) -> str:
    """The values of a game's `Final` fields.

    A game with other values counts as another game, so its numbers are folded too.
    """
    values = [getattr(game, name, None) for name in _final_fields(cast(Hashable, type(game)))]
    return repr([value for value in values if type(value) in (int, float, bool, str)])


@lru_cache(maxsize=256)
def _final_fields(kind: Any) -> list[str]:
    return [
        name
        for each in kind.__mro__
        for name, hint in annotations_of(each).items()
        if re.match(r"(\w+\.)?Final\b", str(hint))
    ]


class Versions:
    """The versions of one unit that have been compiled from the same code."""

    def __init__(self, names: Sequence[str], rules: Rules[Any, Any], shapes: GameShapes) -> None:
        self._names, self._shapes, self._title = names, shapes, type(rules.game).__name__
        members = [getattr(rules, name) for name in names]
        used = [
            shapes.state,
            *[shapes.move] * any(name in TAKE_A_MOVE for name in names),
            *[shapes.key, shapes.exact_key] * ("key" in names),
        ]
        classes = classes_in(*used)
        self._roots = (*members, *classes)
        # The same classes may lie at other places in the shapes.
        outlines = [each.__qualname__ for each in classes_in(*used, plain_too=True)]
        codes = variant_of(rules.game), *map(code_of, members)
        self._name = disk.name_for(*names, *map(str, used), *outlines, *codes)
        self._logs: list[ReadLog] = []
        """While these last, a table that several versions read is looked through only once."""

    def in_memory(self) -> BoundUnit | None:
        return self._first_good(_used.get(self._name) or ())

    def find(self, rules_digest: str) -> BoundUnit:
        """The version for this game: from memory, the disk or the compiler."""
        bound = self.in_memory() or self._on_disk(rules_digest)
        if bound is None:
            with compiling():  # Another thread may have compiled it while this one waited.
                bound = self.in_memory() or self._compile(rules_digest)
                self._remember(bound.unit)
        self._remember(bound.unit)
        return bound

    def _remember(self, unit: Unit) -> None:
        units = _with(unit, _used.get(self._name) or ())
        _used.keep(self._name, units, sum(each.size for each in units))

    def _first_good(self, units: Iterable[Unit]) -> BoundUnit | None:
        """The first unit whose guards all hold. Those with folded numbers are tried first."""
        for unit in sorted(units, key=lambda unit: unit.is_general):
            self._logs.append(log := ReadLog(self._roots))
            if not any(log.differences(unit.reads)):
                return BoundUnit(unit, log)
        return None

    def _stored(self) -> list[Unit]:
        content = disk.read(self._name)
        return pickle.loads(content) if content else []

    def _on_disk(self, rules_digest: str) -> BoundUnit | None:
        """A stored version. A general one is taken only if these numbers are known to vary."""
        stored = self._stored()
        varies = any(unit.is_general for unit in stored) and self._earlier(stored, rules_digest)
        return self._first_good(
            unit
            for unit in stored
            if varies or not unit.is_general or _has_same_rules(unit, rules_digest)
        )

    def _earlier(self, stored: list[Unit], rules_digest: str) -> list[tuple[Unit, list[int]]]:
        """The versions that differ from this game in numbers only, and the reads that gave them.

        Other numbers in another process count only if the rules proper are the same. Otherwise a
        game's speed would depend on which sizes of its board had ever been played.
        """
        earlier = []
        alike = [unit for unit in stored if _has_same_rules(unit, rules_digest)]
        for unit in (*(_used.get(self._name) or ()), *alike):
            self._logs.append(log := ReadLog(self._roots))
            changed = []
            for number in log.differences(unit.reads):
                if number not in log.data or unit.reads[number - 1].form is None:
                    break
                changed.append(number)
            else:
                earlier.append((unit, changed))
        return earlier

    def _compile(self, rules_digest: str) -> BoundUnit:
        logging.getLogger("gamesearch").debug("ReadLog the rules of %s", self._title)
        from gamesearch.jit.numeric.members import RuleFunctions, UnitCompiler

        earlier = self._earlier(self._stored(), rules_digest)
        for places, all_vary in _attempts(earlier):
            compiler = UnitCompiler(
                self._names, self._shapes, RuleFunctions(self._roots, places, all_vary)
            )
            if all(compiler.refusals.keys() <= unit.refusals.keys() for unit, _ in earlier):
                break
        unit = compiler.finish(bool(places), rules_digest)
        bound = self._first_good([unit])
        if bound is None:
            raise Unsuitable("what it reads changed while it was being compiled")
        if not any(read.how == "identity" for read in unit.reads):
            disk.write(self._name, pickle.dumps(_with(unit, self._stored())))
        return bound


def _has_same_rules(unit: Unit, rules_digest: str) -> bool:
    return bool(rules_digest) and unit.rules_digest == rules_digest


def _with(unit: Unit, others: Iterable[Unit]) -> list[Unit]:
    """The versions to keep, newest first."""
    return [unit, *(other for other in others if other != unit)][:_MOST_VERSIONS]


def _attempts(earlier: list[tuple[Unit, list[int]]]) -> Iterator[tuple[dict[object, Form], bool]]:
    """For each attempt to compile, the places whose numbers vary, and whether all others do.

    Some code is numeric only with constants, such as `state[:width]`. So after a refusal, only the
    numbers that differ from one of the nearest versions vary, and in the last attempt none do.
    """
    if earlier:
        forms = _changed_places(earlier)
        yield forms, True
        for nearest in sorted(earlier, key=lambda pair: len(pair[1]))[:2]:
            yield {path: forms[path] for path in _changed_places([nearest])}, False
    yield {}, False


def _changed_places(earlier: list[tuple[Unit, list[int]]]) -> dict[object, Form]:
    """Where numbers have ever changed, and a form for all that have been there."""
    forms: dict[object, Form] = {}
    for unit, changed in earlier:
        paths = paths_of(unit.reads)
        for number, read in enumerate(unit.reads, 1):
            if read.form and (read.is_variable or number in changed):
                forms[paths[number]] = widest(forms.get(paths[number], read.form), read.form)
    return forms
