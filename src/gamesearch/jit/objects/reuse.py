"""Finding the code for a game, with no compile if it differs from an earlier one only in data.

At first a game's numbers are folded into its code, which is the quicker. Once the same rules have
come with other numbers, they get code that loads all its numbers as it runs, and so fits any.
"""

from contextlib import suppress
from itertools import islice
from typing import Any

from gamesearch._portable.rules import MEMBERS, Rules
from gamesearch.jit import cache as disk
from gamesearch.jit.layout import seeded_games
from gamesearch.jit.machine_code import ObjectCode
from gamesearch.jit.objects.fallback import ROWS
from gamesearch.jit.objects.library import entries
from gamesearch.jit.objects.machine import Machine
from gamesearch.jit.objects.program import Program, Translation

_ENTRIES = {
    **dict.fromkeys(ROWS, entries.ask_moves),
    **dict.fromkeys(("to_move", "evaluate"), entries.ask_number),
    "outcome": entries.ask_outcome,
    "play": entries.ask_play,
    "key": entries.ask_key,
    "priority": entries.ask_priority,
    "bounds": entries.ask_bounds,
    "chances": entries.ask_chances,
}
_SAMPLES = 20
_MOST_KEPT = 16


class GameCode:
    """A translation, and what has been learnt of it."""

    def __init__(
        self, rules: Rules[Any, Any], translation: Translation, roots: list[object]
    ) -> None:
        self.family, self.translation, self.roots = _family_of(rules), translation, roots
        self.passed: set[str] = set()
        """The members that have been seen to run compiled."""
        self.strangers: set[object] = set()
        """The kinds of value that it has no form for, though it was made with them in sight."""

    def has_met(self, program: Program, state: object) -> bool:
        return _strangers_in(program, state) <= self.strangers


_recent: list[GameCode] = []


def code_for(rules: Rules[Any, Any], state: object) -> tuple[GameCode, Program]:
    family, roots, has_new_data = _family_of(rules), [state], False
    for code in [each for each in reversed(_recent) if each.family == family]:
        binding = code.translation.bind([getattr(rules, name) for name in MEMBERS])
        if not binding.fits:
            has_new_data |= binding.has_other_data
        elif code.has_met(program := Program(code.translation, binding), state):
            return code, program
        elif len(roots) == 1:
            roots += code.roots
            has_new_data |= not code.translation.world.folds_data
    code = GameCode(rules, _translation(rules, roots, has_new_data), roots)
    program = Program(code.translation)
    code.strangers = code.strangers.union(*(_strangers_in(program, root) for root in roots))
    _recent[:] = [*_recent, code][-_MOST_KEPT:]
    return code, program


def _translation(rules: Rules[Any, Any], roots: list[object], has_new_data: bool) -> Translation:
    samples = list(roots)
    with suppress(Exception):  # The search will meet that error, if it matters.
        for position in islice(seeded_games(rules, roots[0], 1), _SAMPLES):
            samples += position.state, position.moves[:1]
    asked = {name: (_ENTRIES[name], getattr(rules, name)) for name in MEMBERS}
    subject = type(rules.game).__name__
    if has_new_data:
        return Translation(subject, asked, samples, folds_data=False)
    folded = Translation(subject, asked, samples)
    if folded.source.is_compiled():
        return folded
    general = Translation(subject, asked, samples, folds_data=False)
    # The cache remembers which numbers these rules first came with, for other processes' sake.
    mark, own = disk.name_for("first folded", general.source.name), folded.source.name.encode()
    first = disk.load(mark)
    if first is None:
        disk.store(mark, ObjectCode(own, (), reusable=True))
    return general if first and first.data != own else folded


def _family_of(rules: Rules[Any, Any]) -> object:
    members = (getattr(rules, name) for name in MEMBERS)
    return type(rules.game), *(getattr(each, "__code__", type(each)) for each in members)


def _strangers_in(program: Program, state: object) -> set[object]:
    encoder = Machine(program).encoder()
    encoder.encode(state)
    return encoder.strangers | program.strangers
