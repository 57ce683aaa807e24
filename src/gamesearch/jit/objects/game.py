"""A game's rules as a program, and the trial that finds the methods that always need Python."""

import random
from collections import Counter
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from gamesearch.errors import CompileError, LimitError
from gamesearch.game import CHANCE
from gamesearch.jit.cache import LruCache
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.objects import refusals
from gamesearch.jit.objects.decoding import Decoder, NoPythonForm
from gamesearch.jit.objects.fallback import Fallback
from gamesearch.jit.objects.heap import fields_of, words_at
from gamesearch.jit.objects.program import Program
from gamesearch.jit.objects.reuse import code_for
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.thread_state import Failure, ThreadState
from gamesearch.jit.readers import identity
from gamesearch.kernel.keys import KeyNumbers
from gamesearch.kernel.rules import ALL_MEMBERS, TAKE_A_MOVE, Rules
from gamesearch.kernel.runner import RECURSION
from gamesearch.kernel.threads import MEGABYTE

_TRIAL_GAMES, _TRIAL_PLIES = 4, 24


class CompiledGame:
    """A game on the object route.

    All its members are compiled together, so that every searcher shares one program and its keys.
    Only a search that uses `Extras` has another.
    """

    def __init__(self, rules: Rules[Any, Any], state: object) -> None:
        self.rules = rules
        self._code, self.program = code_for(rules, state)
        self.unsuitable = ""
        """Why its searches run in Python, or "" while they need not."""

    def suits(self, state: object) -> bool:
        """Whether the program is still valid, and knows the classes and functions in `state`.

        An unsuitable game stays so, as each `initial()` may bring a new lambda or class.
        """
        if not self.program.is_current():
            return False
        return bool(self.unsuitable) or self._code.has_met(self.program, state)

    def try_out(self, members: frozenset[str], state: object) -> None:
        """Play short games, and raise an error if one of these members always needed Python."""
        if members <= self._code.passed:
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
            if self.program.unpack():
                trial = _Trial(self.program, self.rules)
        else:
            raise refusals.always_python(self.rules, self.program.world, *trial.always_python()[0])
        self._code.passed |= members


_games: LruCache[object, CompiledGame] = LruCache(64 * MEGABYTE)


def game_for(rules: Rules[Any, Any], state: object) -> CompiledGame:
    """The compiled game for these rules: from the cache, or else a new one."""
    evaluate = rules.evaluate if rules.estimating else None
    whole = Rules(
        rules.game,
        evaluate,
        estimating=True,
        keyed=True,
        has_tablebase=rules.has_tablebase,
        extras=rules.extras,
    )
    key = whole.extra_members, *(identity(getattr(whole, name)) for name in whole.members)
    with RECURSION.room():  # A state may keep a long chain of the states before it.
        game = _games.get(key)
        if game is None or not game.suits(state):
            game = CompiledGame(whole, state)
            _games.keep(key, game, game.program.size)
    return game


class _Trial(Fallback):
    """Plays random games, and counts the questions that compiled code answers by itself."""

    def __init__(self, program: Program, rules: Rules[Any, Any]) -> None:
        super().__init__(ThreadState(program), rules)
        self.compiled: Counter[str] = Counter()
        self.failures: dict[str, tuple[Failure, object, object]] = {}
        numbers = KeyNumbers(budget=1 << 30)
        self.keys = SimpleNamespace(shape=None, numbering=lambda: numbers)
        self.thread.use_keys(None, 1)

    def _redo(self, question: str, first: int, second: int, failure: Failure) -> int:
        decoder = Decoder(self.thread.program)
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
        choose, state = random.Random(seed).choice, self.thread.encode(root)
        for _ in range(_TRIAL_PLIES):
            if self.ask("outcome", state) != layout.NONE:
                if "payoffs" in members:
                    self.ask("payoffs", state)
                return
            self.ask("to_move", state)
            is_chance = self.thread.numbers[0] == CHANCE
            row = fields_of(layout.Tuple, self.ask("chances" if is_chance else "moves", state))
            moves = words_at(row.at, row.length)[:: 1 + is_chance]
            if not moves or 0 in moves:
                return
            move = choose(moves)
            others = members - {"outcome", "to_move", "moves", "play", "chances", "payoffs"}
            for member in ALL_MEMBERS:
                if member in others and not is_chance:
                    self.ask(member, state, move if member in TAKE_A_MOVE else 0)
            state = self.ask("play", state, move)
