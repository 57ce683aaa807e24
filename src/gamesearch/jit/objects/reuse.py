"""Finding the code for a game, with no compile if it differs from an earlier one only in data.

At first a game's numbers are folded into its code, which is the quicker. Once the same rules have
come with other numbers, they get code that loads all its numbers as it runs, and so fits any.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from gamesearch.jit import cache as disk
from gamesearch.jit.cache import LruCache
from gamesearch.jit.lock import compiling
from gamesearch.jit.objects.fallback import ROWS
from gamesearch.jit.objects.library import entries
from gamesearch.jit.objects.program import Program, Translation
from gamesearch.jit.objects.thread_state import ThreadState
from gamesearch.jit.objects.translation.reads import is_data
from gamesearch.jit.objects.translation.world import ClosedWorld
from gamesearch.jit.shapes import seeded_games
from gamesearch.kernel.rules import BY_PLAYER, Rules
from gamesearch.kernel.threads import MEGABYTE

_ENTRIES = {
    **dict.fromkeys(ROWS, entries.ask_moves),
    **dict.fromkeys(("to_move", "evaluate", "banked_score", "ordering_depth"), entries.ask_number),
    **dict.fromkeys(("priority", "playout_weight"), entries.ask_number_for_move),
    **dict.fromkeys(BY_PLAYER, entries.ask_numbers),
    "outcome": entries.ask_outcome,
    "play": entries.ask_play,
    "key": entries.ask_key,
    "exact_key": entries.ask_exact_key,
    "without_score": entries.ask_state,
    "bounds": entries.ask_bounds,
    "chances": entries.ask_chances,
}
_SAMPLES = 20


class GameCode:
    """A translation, and what its trials and samples have shown."""

    def __init__(self, rules: Rules[Any, Any], program: Program, roots: list[object]) -> None:
        self.family, self.roots = _family_of(rules), roots
        self.translation, self.first_program = program.translation, program
        self.passed: set[str] = set()
        """The members that have been seen to run compiled."""
        self.opaque_kinds: set[object] = set()
        """The functions and classes in its samples that have no compiled form."""

    def has_met(self, program: Program, state: object) -> bool:
        """Whether translating again would find no new class or function in `state`."""
        return _opaque_kinds_in(program, state) <= self.opaque_kinds


_recent: LruCache[int, GameCode] = LruCache(256 * MEGABYTE)


def code_for(rules: Rules[Any, Any], state: object) -> tuple[GameCode, Program]:
    """The code and the program for a game. It takes the compiler's lock only to translate."""
    if isinstance(found := _among_recent(rules, state), tuple):
        return found
    with compiling():
        if isinstance(found := _among_recent(rules, state), tuple):
            return found
        program = Program(_translation(rules, found.roots, found.has_new_data))
        code = GameCode(rules, program, found.roots)
        code.opaque_kinds.update(*(_opaque_kinds_in(program, root) for root in found.roots))
        return _recent.keep(id(code), code, program.size), program


@dataclass
class _Wanted:
    """What a new translation must allow for."""

    roots: list[object]
    """The states to learn classes from."""
    has_new_data: bool = False


def _among_recent(rules: Rules[Any, Any], state: object) -> tuple[GameCode, Program] | _Wanted:
    family, wanted = _family_of(rules), _Wanted([state])
    for code in [each for _, each in _recent.items() if each.family == family]:
        binding = code.translation.bind([getattr(rules, name) for name in rules.members])
        if not binding.fits:
            wanted.has_new_data |= binding.has_other_data
            continue
        program = Program(code.translation, binding, code.first_program)
        if code.has_met(program, state):
            _recent.get(id(code))
            return code, program
        if len(wanted.roots) == 1:
            wanted.roots += code.roots
            wanted.has_new_data |= not code.translation.world.folds_data
    return wanted


def _translation(rules: Rules[Any, Any], roots: list[object], has_new_data: bool) -> Translation:
    samples = list(roots)
    with suppress(Exception):  # The search will meet that error, if it matters.
        for position in islice(seeded_games(rules, roots[0], 1), _SAMPLES):
            samples += position.state, position.moves[:1]
    asked = {name: (_ENTRIES[name], getattr(rules, name)) for name in rules.members}
    subject = type(rules.game).__name__
    if not has_new_data:
        folded = Translation(subject, asked, samples)
        if folded.ir.is_compiled() or _has_its_first_numbers(folded.world):
            return folded
    return Translation(subject, asked, samples, folds_data=False)


def _has_its_first_numbers(world: ClosedWorld) -> bool:
    """Whether these rules have the numbers that they first had, in any process."""
    numbers = (_text_of(read.value) for read in world.reads if is_data(read.value))
    own = hashlib.sha256(" ".join(numbers).encode()).digest()
    mark = disk.name_for("first numbers", *world.users_code())
    if (first := disk.read(mark)) is None:
        disk.write(mark, own)
    return first in (None, own)


def _text_of(value: object) -> str:
    """The numbers in a value. The text of other objects may differ from one process to the next."""
    if isinstance(value, tuple):
        return ",".join(map(_text_of, value))
    return hex(value) if type(value) is int else repr(value) if type(value) is float else ""


def _family_of(rules: Rules[Any, Any]) -> object:
    """A key that games must share before one's translation is tried on the other."""
    members = (getattr(rules, name) for name in rules.members)
    codes = (getattr(each, "__code__", type(each)) for each in members)
    return type(rules.game), rules.extra_members, *codes


def _opaque_kinds_in(program: Program, state: object) -> set[object]:
    opaque_kinds = set(program.opaque_kinds)
    encoder = ThreadState.borrow(program, opaque_kinds).encoder()
    encoder.encode(state)
    return opaque_kinds | encoder.opaque_kinds
