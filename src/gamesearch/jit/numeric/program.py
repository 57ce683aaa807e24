"""One game's kernels on the numeric route, and finding those that are good for a game."""

from array import array
from collections.abc import Sequence
from operator import attrgetter, call
from types import FunctionType, MethodType
from typing import Any

from gamesearch.jit.cache import MEGABYTE, Memory
from gamesearch.jit.kernels import CompiledRules, Kernels
from gamesearch.jit.numeric.parts import PARTS, REQUIRED, BoundPart, Versions, code_of, variant_of
from gamesearch.jit.numeric.screen import screen
from gamesearch.jit.shapes import GameShapes, find_shapes, fits
from gamesearch.kernel.rules import MEMBERS, Rules
from gamesearch.kernel.shape import shape_of

_MOST_ALIKE = 3
"""A program keeps its game alive, and a tuning loop may make a large one for each search."""

_members_of = attrgetter(*MEMBERS)
_programs: "Memory[object, Program]" = Memory(64 * MEGABYTE)


def program_for(rules: Rules[Any, Any], state: object) -> "Program | None":
    """It may raise `Unsuitable`, or give a program that is."""
    shape = shape_of(state)
    if shape is None or not fits(shape, state):
        return None
    key = id(rules.game), identity(rules.evaluate), rules.estimating, rules.keyed, shape
    former = _programs.get(key)
    if former and former.serves(rules) and fits(former.layout.state, state):
        return former

    screen(rules)
    family = shape, variant_of(rules.game), *map(code_of, _members_of(rules))
    alike = [each for _, each in _programs.items() if each.family == family]
    adapted = (each.adapted(rules) for each in alike if fits(each.layout.state, state))
    program = next(filter(None, adapted), None)
    if program is None:
        layout = find_shapes(rules, state)
        if layout is None:
            return None
        program = Program.build(rules, layout)
    if former and former.unsuitable and former.digests == program.digests:
        program.unsuitable = former.unsuitable  # Some numbers are made anew for each reading.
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
        self, rules: Rules[Any, Any], layout: GameShapes, parts: Sequence[BoundPart]
    ) -> None:
        self.unsuitable = _refusal(parts[-1])
        """Why searches do not take this route."""
        self.rules, self.layout, self.parts = rules, layout, parts
        self.digests = [part.digest for part, _ in parts]
        compiled = tuple(part for part, _ in parts)
        title = type(rules.game).__name__
        self.kernels = Kernels(CompiledRules(title, rules.flags(), compiled), layout)
        # Where each part's numbers are, and then room for the number of a member that has failed.
        self._data = array("q", [*(reading.words.buffer_info()[0] for _, reading in parts), 0])
        self.address = self._data.buffer_info()[0]
        """What a kernel takes for the game."""

        self._members = _members_of(rules)
        self._are_functions = set(map(type, self._members)) <= {FunctionType, MethodType}
        self._checks = [reading.watchlist.is_current for _, reading in parts]

    @classmethod
    def build(cls, rules: Rules[Any, Any], layout: GameShapes) -> "Program":
        parts: list[BoundPart] = []
        for names in PARTS:
            parts.append(Versions(names, rules, layout).find(parts[0].part.digest if parts else ""))
            if _refusal(parts[-1]):
                break
        return cls(rules, layout, parts)

    def adapted(self, rules: Rules[Any, Any]) -> "Program | None":
        """A program for other rules with this one's layout, if that takes no compile."""
        parts: list[BoundPart] = []
        for place, names in enumerate(PARTS):
            own = self.parts[place] if place < len(self.parts) else None
            is_same = all(
                identity(getattr(rules, name)) == identity(getattr(self.rules, name))
                for name in names
            )
            if not (is_same and own and own.reading.watchlist.is_current()):
                own = Versions(names, rules, self.layout).in_memory()
            if own is None:
                return None
            parts.append(own)
            if _refusal(own):
                break
        return Program(rules, self.layout, parts)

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
        size = sum(part.size + reading.size for part, reading in self.parts)
        _programs.keep(self.key, self, MEGABYTE + size)  # There is its machine code too.

    def failure(self) -> str:
        member = MEMBERS[self._data[-1]]
        return f"`{member}` raised an error, or met a number that only Python can handle"


def identity(member: object) -> object:
    """A method is made anew each time that it is read."""
    if isinstance(member, MethodType):
        return id(member.__self__), id(member.__func__)
    return id(member)


def _refusal(bound: BoundPart) -> str:
    return next((why for name, why in bound.part.refusals.items() if name in REQUIRED), "")
