"""One game's kernels on the numeric route, and finding those that are good for a game."""

from array import array
from collections.abc import Sequence
from operator import attrgetter, call
from types import FunctionType, MethodType
from typing import Any

from gamesearch.jit.cache import LruCache
from gamesearch.jit.kernels import CompiledRules, Kernels
from gamesearch.jit.numeric.screen import screen
from gamesearch.jit.numeric.units import (
    REQUIRED,
    BoundUnit,
    Versions,
    code_of,
    units_of,
    variant_of,
)
from gamesearch.jit.readers import identity
from gamesearch.jit.shapes import GameShapes, find_shapes, fits
from gamesearch.kernel.rules import ALL_MEMBERS, MEMBERS, Rules
from gamesearch.kernel.shape import shape_of
from gamesearch.kernel.threads import MEGABYTE

_MOST_ALIKE = 3
"""The programs kept of one family. Each keeps its game alive, and a tuning loop makes many."""

_usual_members_of = attrgetter(*MEMBERS)
_programs: "LruCache[object, Program]" = LruCache(64 * MEGABYTE)


def program_for(rules: Rules[Any, Any], state: object) -> "Program | None":
    """The compiled rules for a game, or `None` if its state is not numeric or it has no moves.

    A game that is refused either raises `Unsuitable`, or gets a program whose `unsuitable` says
    why.
    """
    shape = shape_of(state)
    if shape is None or not fits(shape, state):
        return None
    needs = rules.estimating, rules.keyed, rules.has_tablebase, rules.extra_members
    evaluator = rules.evaluate_all if rules.has_evaluate_all else rules.evaluate
    key = id(rules.game), identity(evaluator), needs, shape
    former = _programs.get(key)
    if former and former.serves(rules) and fits(former.shapes.state, state):
        return former

    screen(rules)
    family = shape, variant_of(rules.game), rules.extra_members, *map(code_of, _members_of(rules))
    alike = [each for _, each in _programs.items() if each.family == family]
    adapted = (each.adapted(rules) for each in alike if fits(each.shapes.state, state))
    program = next(filter(None, adapted), None)
    if program is None:
        shapes = find_shapes(rules, state)
        if shapes is None:
            return None
        program = Program.build(rules, shapes)
    if former and former.unsuitable and former.digests == program.digests:
        program.unsuitable = former.unsuitable  # The same code would fail again.
    for each in alike[_MOST_ALIKE - 1 :]:
        _programs.pop(each.key)
    program.key, program.family = key, family
    program.keep()
    return program


class Program:
    """Compiled rules with one game's numbers."""

    key: object = None
    family: object = None
    """Programs of one family have the same code for each member."""

    def __init__(
        self, rules: Rules[Any, Any], shapes: GameShapes, units: Sequence[BoundUnit]
    ) -> None:
        self.unsuitable = _refusal(units[-1])
        """Why searches do not take this route, or "" if they do."""
        self.rules, self.shapes, self.units = rules, shapes, units
        self.digests = [unit.digest for unit, _ in units]
        compiled = tuple(unit for unit, _ in units)
        title = type(rules.game).__name__
        self.kernels = Kernels(CompiledRules(title, rules.flags(), compiled), shapes)
        # Room for the number of a member that has failed, and then where each unit's numbers are.
        self._data = array("q", [0, *(log.words.buffer_info()[0] for _, log in units)])
        self.address = self._data.buffer_info()[0]
        """What a kernel takes for the game."""

        self._members = _members_of(rules)
        self._are_functions = set(map(type, self._members)) <= {FunctionType, MethodType}
        self._checks = [log.watchlist.is_current for _, log in units]

    @classmethod
    def build(cls, rules: Rules[Any, Any], shapes: GameShapes) -> "Program":
        units: list[BoundUnit] = []
        for names in units_of(rules):
            units.append(Versions(names, rules, shapes).find(units[0].unit.digest if units else ""))
            if _refusal(units[-1]):
                break
        return cls(rules, shapes, units)

    def adapted(self, rules: Rules[Any, Any]) -> "Program | None":
        """A program for other rules with this one's shapes, if that takes no compile."""
        units: list[BoundUnit] = []
        for place, names in enumerate(units_of(rules)):
            own = self.units[place] if place < len(self.units) else None
            is_same = all(
                identity(getattr(rules, name)) == identity(getattr(self.rules, name))
                for name in names
            )
            if not (is_same and own and own.log.watchlist.is_current()):
                own = Versions(names, rules, self.shapes).in_memory()
            if own is None:
                return None
            units.append(own)
            if _refusal(own):
                break
        return Program(rules, self.shapes, units)

    def serves(self, rules: Rules[Any, Any]) -> bool:
        """Whether these are its own rules, and all that they read is as it was."""
        members = _members_of(rules)
        if self._are_functions:
            is_same = members == self._members
        else:  # An object's `==` says nothing of what it will hold later.
            is_same = list(map(identity, members)) == list(map(identity, self._members))
        flags_agree = rules.has_noisy_moves == self.rules.has_noisy_moves
        return is_same and flags_agree and all(map(call, self._checks))

    def keep(self) -> None:
        """Put it in the cache, as the most recently used."""
        size = sum(unit.size + log.size for unit, log in self.units)
        _programs.keep(self.key, self, MEGABYTE + size)  # There is its machine code too.

    def failure(self) -> str:
        """Why the last kernel failed."""
        member = ALL_MEMBERS[self._data[0]]
        return f"`{member}` raised an error, or met a number that only Python can handle"


def _members_of(rules: Rules[Any, Any]) -> tuple[Any, ...]:
    getter = attrgetter(*rules.members) if rules.extra_members else _usual_members_of
    members: tuple[Any, ...] = getter(rules)
    return members


def _refusal(bound: BoundUnit) -> str:
    return next((why for name, why in bound.unit.refusals.items() if name in REQUIRED), "")
