"""A game's rules as a program, and the trial that finds the methods that always need Python."""

import random
from collections import Counter
from contextlib import suppress
from itertools import islice
from types import SimpleNamespace
from typing import Any

from gamesearch._portable.keys import KeyNumbers
from gamesearch._portable.rules import MEMBERS, Rules
from gamesearch.errors import CompileError, LimitError
from gamesearch.game import CHANCE
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import seeded_games
from gamesearch.jit.objects import refusals
from gamesearch.jit.objects.decoding import Decoder, NoPythonForm
from gamesearch.jit.objects.fallback import ROWS, TAKE_A_MOVE, Fallback
from gamesearch.jit.objects.heap import View, words_at
from gamesearch.jit.objects.library import entries
from gamesearch.jit.objects.machine import Failure, Machine
from gamesearch.jit.objects.program import Program
from gamesearch.jit.objects.runtime import layout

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
_TRIAL_GAMES, _TRIAL_PLIES = 4, 24


class CompiledGame:
    """All the members are compiled, so that every searcher has the one program and its keys."""

    def __init__(self, rules: Rules[Any, Any], state: object) -> None:
        self.rules = rules
        self._samples: list[object] = []
        self._build(state)

    def _build(self, state: object) -> None:
        self.unsuitable = ""
        """Why searches run in Python, once one has had to."""
        self._samples.append(state)
        samples = list(self._samples)
        with suppress(Exception):  # The search will meet that error, if it matters.
            for position in islice(seeded_games(self.rules, state, 1), _SAMPLES):
                samples += position.state, position.moves[:1]
        asked = {name: (_ENTRIES[name], getattr(self.rules, name)) for name in MEMBERS}
        self.program = Program(type(self.rules.game).__name__, asked, samples)
        self._passed: set[str] = set()
        self._strangers = self._strangers_in(state)

    def _strangers_in(self, state: object) -> set[object]:
        encoder = Machine(self.program).encoder()
        encoder.encode(state)
        return encoder.strangers

    def program_for(self, state: object) -> Program:
        """A state may bring a class, an attribute or a function that the rules never make."""
        if not self.program.world.watchlist.is_current():
            self._samples.clear()
            self._build(state)
        elif not self._strangers_in(state) <= self._strangers:
            known = self._strangers
            self._build(state)
            self._strangers |= known
        return self.program

    def try_out(self, members: frozenset[str], state: object) -> None:
        """Raise an error if Python had to answer every question to one of these, in short games."""
        if members <= self._passed:
            return
        trial = _Trial(self.program, self.rules)
        for seed in range(_TRIAL_GAMES):
            try:
                # The state in hand may be just the rare kind that needs Python.
                trial.play(members, self.rules.game.initial() if seed % 2 else state, seed)
            except (CompileError, LimitError, Unsuitable):
                raise
            except Exception:  # It is the rules' own error, which the search may never come to.
                pass
            if not trial.always_python():
                break
        else:
            raise refusals.always_python(self.rules, self.program.world, *trial.always_python()[0])
        self._passed |= members


class _Trial(Fallback):
    def __init__(self, program: Program, rules: Rules[Any, Any]) -> None:
        super().__init__(Machine(program), rules)
        self.compiled: Counter[str] = Counter()
        self.failures: dict[str, tuple[Failure, object, object]] = {}
        numbers = KeyNumbers(budget=1 << 30)
        self.keys = SimpleNamespace(shape=None, numbering=lambda: numbers)
        self.machine.use_keys(None, 1)

    def _redo(self, question: str, first: int, second: int, failure: Failure) -> int:
        decoder = Decoder(self.machine.program)
        state, culprit = decoder.decode(first), None
        with suppress(NoPythonForm):
            culprit = decoder.decode(failure.culprit or layout.NONE)
        answer = super()._redo(question, first, second, failure)
        self.compiled[question] -= 1
        if answer not in self.deferred:
            self.failures.setdefault(question, (failure, state, culprit))
        return answer

    def always_python(self) -> list[tuple[str, Failure, object, object]]:
        return [(name, *case) for name, case in self.failures.items() if not self.compiled[name]]

    def ask(self, question: str, first: int, second: int = 0) -> int:
        answer = super().ask(question, first, second)
        self.compiled[question] += 1
        return answer

    def play(self, members: frozenset[str], root: object, seed: int) -> None:
        choose, state = random.Random(seed).choice, self.machine.encode(root)
        for _ in range(_TRIAL_PLIES):
            if self.ask("outcome", state) != layout.NONE:
                return
            self.ask("to_move", state)
            is_chance = self.machine.numbers[0] == CHANCE
            row = View(layout.Tuple, self.ask("chances" if is_chance else "moves", state))
            moves = words_at(row.at, row.length)[:: 1 + is_chance]
            if not moves or 0 in moves:
                return
            move = choose(moves)
            others = members - {"outcome", "to_move", "moves", "play", "chances"}
            for member in MEMBERS:
                if member in others and not is_chance:
                    self.ask(member, state, move if member in TAKE_A_MOVE else 0)
            state = self.ask("play", state, move)
