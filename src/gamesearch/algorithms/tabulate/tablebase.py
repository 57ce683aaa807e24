"""The `Tablebase` that `tabulate` makes: looking states up, and saving them."""

import sys
from bisect import bisect_left, bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import GameError, GameSearchError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.rules import Rules
from gamesearch.kernel.shape import Misfit
from gamesearch.result import Result, Stats, lost_to_several, make_result
from gamesearch.runtime.sides import has_several_opponents
from gamesearch.score import MAX_PLY, PAYOFF_LIMIT, WIN, as_outcome, delayed, tidy
from gamesearch.storage import file
from gamesearch.storage.key_list import KeyList
from gamesearch.storage.signature import recognise
from gamesearch.table.guard import Guard
from gamesearch.table.saved_guards import describe

_NO_WORK = Stats()
_KEY_ADVICE = " If `key` folds more than symmetries, give the game an `exact_key`."


class MissingStateError(GameSearchError, KeyError):
    """A tablebase was asked about a state that it does not hold, or holds for other rules."""

    __str__ = Exception.__str__


@dataclass(frozen=True)
class _ExactlyKeyed:
    """A game with its `exact_key` as its `key`."""

    game: Any

    @property
    def tabulated(self) -> Any:
        """The game to name in a message."""
        return self.game

    def initial(self) -> Any:
        return self.game.initial()

    def to_move(self, state: Any) -> Any:
        return self.game.to_move(state)

    def moves(self, state: Any) -> Any:
        return self.game.moves(state)

    def play(self, state: Any, move: Any) -> Any:
        return self.game.play(state, move)

    def outcome(self, state: Any) -> Any:
        return self.game.outcome(state)

    def key(self, state: Any) -> Any:
        return self.game.exact_key(state)


def as_tabulated(game: Game[State, Move]) -> Game[State, Move]:
    """One state stands for all with its key, so their moves must lead to the same keys as well.

    Symmetries do. A game whose `key` folds more than that offers an `exact_key`.
    """
    require_game(game)
    return _ExactlyKeyed(game) if getattr(game, "exact_key", None) else game


class Answer(NamedTuple):
    row: int
    outcome: float
    distance: int
    """The plies to that outcome, with the side that it favours hurrying; 0 for a draw."""

    @property
    def value(self) -> float:
        return tidy(delayed(self.outcome, self.distance))


@dataclass(frozen=True)
class Answers:
    """What best play leads to from each key, in as few bytes as the numbers need."""

    keys: KeyList
    outcomes: NDArray[np.float64]
    """The outcomes that occur."""
    choices: NDArray[Any]
    """For each key, an index into `outcomes`."""
    distances: NDArray[Any]

    @classmethod
    def of(cls, keys: KeyList, values: NDArray[np.float64], distances: NDArray[Any]) -> Self:
        outcomes = np.unique(values)
        return cls(keys, outcomes, _narrow(np.searchsorted(outcomes, values)), _narrow(distances))

    @cached_property
    def object_rows(self) -> dict[object, int]:
        return {key: row for row, key in enumerate(self.keys.objects, self.keys.words.shape[1])}

    def find(self, key: object) -> Answer | None:
        row = self._packed_row(key)
        if row is None and self.keys.objects:
            row = self.object_rows.get(hashable(key))
        if row is None:
            return None
        return Answer(row, self.outcomes.item(self.choices.item(row)), self.distances.item(row))

    def _packed_row(self, key: object) -> int | None:
        if self.keys.shape:
            with suppress(Misfit):
                low, high = 0, self.keys.words.shape[1]
                for word, words in zip(self.keys.shape.pack(key), self.keys.words, strict=True):
                    low = bisect_left(words.data, word, low, high)
                    high = bisect_right(words.data, word, low, high)
                return low if low < high else None
        return None

    def fields(self) -> dict[str, Any]:
        sizes = {"choice_bytes": self.choices.itemsize, "distance_bytes": self.distances.itemsize}
        return self.keys.fields() | sizes

    def sections(self) -> file.Sections:
        numbers = {"outcomes": self.outcomes, "choices": self.choices, "distances": self.distances}
        return self.keys.sections() | numbers

    @classmethod
    def read(cls, saved: file.Reader) -> Self:
        keys = KeyList.read(saved)
        with saved.parsing("header"):
            choice, distance = (saved.header[f"{name}_bytes"] for name in ("choice", "distance"))
        outcomes = saved.section("outcomes", "<f8")
        choices = saved.section("choices", f"<u{choice}", len(keys))
        distances = saved.section("distances", f"<u{distance}", len(keys))
        is_outcome = (abs(outcomes) == WIN) | (abs(outcomes) < PAYOFF_LIMIT)
        if not is_outcome.all() or choices.max(initial=0) >= len(outcomes):
            raise saved.damaged("it has an outcome that no game can have")
        if distances.max(initial=0) > len(keys):
            raise saved.damaged("it has a distance that is longer than the game")
        return cls(keys, outcomes, choices, distances)


class Tablebase(Generic[State, Move]):
    """The exact value of every state that `tabulate` reached. `tablebase[state]` is a `Result`."""

    __iter__ = None  # It keeps keys, not states.

    def __init__(self, guard: Guard, answers: Answers, stats: Stats = _NO_WORK) -> None:
        """Use `tabulate` or `Tablebase.load` to get one."""
        self._game = guard.subject
        self._owner = guard
        self._answers = answers
        self._rules: Rules[State, Move] = Rules(as_tabulated(self._game), keyed=True)
        self.stats = stats
        """The work that `tabulate` did."""

    def __len__(self) -> int:
        """The number of states, counting those with one key as one."""
        return len(self._answers.keys)

    def __contains__(self, state: State) -> bool:
        return self._answers.find(self._rules.key(state)) is not None

    def __repr__(self) -> str:
        return f"<Tablebase of {type(self._game).__name__}: {len(self):,} states>"

    @property
    def nbytes(self) -> int:
        """The memory that it takes, less what keys that are Python objects refer to."""
        answers, objects = self._answers, self._answers.keys.objects
        arrays = answers.keys.words, answers.outcomes, answers.choices, answers.distances
        held = (objects, answers.object_rows, *objects) if objects else ()
        return sum(array.nbytes for array in arrays) + sum(map(sys.getsizeof, held))

    def value(self, state: State) -> float:
        """The value of `tablebase[state]`, without the work of finding its line."""
        return self._answer(state).value

    def __getitem__(self, state: State) -> Result[Move]:
        """Best play from `state`. A drawn line ends early where a state comes again."""
        answer, start = self._answer(state), state
        value = answer.value
        line: list[Move] = []
        seen = set()
        while self._rules.outcome(state) is None and answer.row not in seen:
            if value == 0 and len(line) == MAX_PLY:
                break
            seen.add(answer.row)
            move, state, answer = self._best(state, answer)
            line.append(move)
        result = make_result(tuple(line), value, Stats(nodes=1, table_hits=1), proven=True)
        if result.winner == 1 and has_several_opponents(self._rules, start):
            result = lost_to_several(result)
        self._owner.look_up_ended()
        return result

    def _find(self, state: State) -> Answer | None:
        answer = self._answers.find(self._rules.key(state))
        # A finished state speaks for itself, as it may share its key with others.
        outcome = None if answer is None else self._rules.outcome(state)
        return answer if outcome is None else Answer(-1, as_outcome(float(outcome)), 0)

    def _answer(self, state: State) -> Answer:
        if changed := self._owner.changes_to_rules():
            raise MissingStateError(
                f"The game has changed since it was tabulated, in {changed}. "
                "Change it back, or call `tabulate` again."
            )
        answer = self._find(state)
        if answer is None:
            has_key = hasattr(self._game, "key") and not hasattr(self._game, "exact_key")
            raise MissingStateError(
                f"The tablebase does not hold the state {state!r}: play does not lead to it from "
                f"the states that were tabulated.{_KEY_ADVICE if has_key else ''}"
            )
        return answer

    def _best(self, state: State, answer: Answer) -> tuple[Move, State, Answer]:
        """The first move that keeps the outcome and brings it one ply nearer."""
        nearer = None
        for move in self._rules.moves(state):
            after = self._rules.play(state, move)
            found = self._find(after)
            if found and found.outcome == answer.outcome:
                if answer.outcome == 0 or found.distance == answer.distance - 1:
                    return move, after, found
                # A key may fold states that reach the same payoff in different times.
                if nearer is None or found.distance < nearer[2].distance:
                    nearer = move, after, found
        if nearer is None:
            raise _disagreement(state)
        return nearer

    def save(self, path: file.Path) -> None:
        """Write it to a file. If that fails, an older file at `path` stays as it was."""
        game, _ = describe(self._owner, self._rules.game)
        fields = {"game": game, **self._answers.fields()}
        file.write(path, "tablebase", fields, self._answers.sections())

    @classmethod
    def load(cls, path: file.Path, game: Game[State, Move]) -> Self:
        """The tablebase in a file. One that is damaged or not `game`'s raises `FormatError`."""
        guard = Guard("game", game)
        with file.read(path, "tablebase") as saved:
            recognise(saved, game, as_tabulated(game))
            guard.search_ended()
            return cls(guard, Answers.read(saved))


def _disagreement(state: object) -> GameError:
    return GameError(
        f"The game does not bear out the value that the tablebase holds for the state {state!r}. "
        f"Either `key` gives one key to states that differ, or the rules changed.{_KEY_ADVICE}"
    )


def _narrow(numbers: NDArray[Any]) -> NDArray[Any]:
    return numbers.astype(np.min_scalar_type(int(numbers.max())))
