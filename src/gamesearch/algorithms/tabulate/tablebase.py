"""The `Tablebase` that `tabulate` makes: looking states up, and saving them."""

import pickle
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Self

from gamesearch.algorithms.tabulate.answers import Answer, Answers
from gamesearch.algorithms.tabulate.best_play import best_line, find
from gamesearch.algorithms.tabulate.index import TablebaseIndex
from gamesearch.algorithms.tabulate.listing import restorer_for, sample_of, unpacked, walk
from gamesearch.algorithms.tabulate.roots import iterate
from gamesearch.errors import GameError, GameSearchError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.rules import Rules
from gamesearch.result import Result, Stats, lost_to_several, make_result
from gamesearch.runtime.sides import has_several_opponents
from gamesearch.score import MAX_PLY
from gamesearch.storage import file
from gamesearch.storage.signature import recognise
from gamesearch.table.guard import Guard
from gamesearch.table.saved_guards import describe

_NO_WORK = Stats()
_FEW_ROOTS = 1000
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


class Tablebase(Generic[State, Move]):
    """The exact value of every state that `tabulate` reached. `tablebase[state]` is a `Result`."""

    __reversed__ = None
    _roots: Sequence[State] = ()
    """The states to list the others from. A file does not keep them."""

    def __init__(
        self, guard: Guard, answers: Answers, stats: Stats = _NO_WORK, roots: Sequence[State] = ()
    ) -> None:
        """Use `tabulate` or `Tablebase.load` to get one."""
        self._game = guard.subject
        self._owner = guard
        self._answers = answers
        self._rules: Rules[State, Move] = Rules(as_tabulated(self._game), keyed=True)
        self.stats = stats
        """The work that `tabulate` did."""
        self._roots = roots
        if len(roots) > _FEW_ROOTS and restorer_for(self._rules, sample_of(roots)):
            self._roots = sample_of(roots)  # They are needed only as examples.
        guard.look_up_ended()

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        state.pop("_index", None)
        try:
            pickle.dumps(self._roots)
        except Exception:  # The keys can do without them.
            del state["_roots"]
        return state

    def __len__(self) -> int:
        """The number of states, counting those with one key as one."""
        return len(self._answers.keys)

    def __contains__(self, state: State) -> bool:
        return find(self._rules, self._answers, state) is not None

    def __repr__(self) -> str:
        return f"<Tablebase of {type(self._game).__name__}: {len(self):,} states>"

    @property
    def nbytes(self) -> int:
        """The memory that it takes, less its roots, its index, and what its keys refer to."""
        answers, objects = self._answers, self._answers.keys.objects
        arrays = answers.keys.words, answers.outcomes, answers.choices, answers.distances
        held = (objects, answers.object_rows, *objects) if objects else ()
        return sum(array.nbytes for array in arrays) + sum(map(sys.getsizeof, held))

    def value(self, state: State) -> float:
        """The value of `tablebase[state]`, without the work of finding its line."""
        return self._answer(state).value

    def __getitem__(self, state: State) -> Result[Move]:
        """Best play from `state`. A drawn line ends early where a state comes again."""
        answer = self._answer(state)
        line, dead_end = best_line(self._rules, self._answers, state, answer, MAX_PLY)
        if dead_end:
            raise _disagreement(*dead_end)
        result = make_result(tuple(line), answer.value, Stats(nodes=1, table_hits=1), proven=True)
        if result.winner == 1 and has_several_opponents(self._rules, state):
            result = lost_to_several(result)
        self._owner.look_up_ended()
        return result

    def __iter__(self) -> Iterator[State]:
        """One state for each key, in no particular order.

        Unless each state is its own key, this plays through the game again, in Python.
        """
        self._require_unchanged()
        roots = self._roots or [self._game.initial()]
        restore = restorer_for(self._rules, roots)
        self._owner.look_up_ended()
        return map(restore, unpacked(self._answers.keys)) if restore else self._walk(roots)

    def _walk(self, roots: Sequence[State]) -> Iterator[State]:
        count = 0
        for state in walk(self._rules, self._answers, roots):
            count += 1
            self._owner.look_up_ended()
            yield state
            self._require_unchanged()
        if count < len(self):
            start, advice = "`initial()`", "Load it with the `roots=` that it was tabulated from."
            if self._roots:
                start, advice = "its roots", "Some are missing, or have been changed in place."
            raise MissingStateError(
                f"The tablebase cannot list its states: it keeps only their keys, and play from "
                f"{start} reaches {count:,} of the {len(self):,}. {advice}"
            )

    @cached_property
    def _index(self) -> TablebaseIndex:
        return TablebaseIndex(self._answers)

    def _require_unchanged(self) -> None:
        if changed := self._owner.changes_to_rules():
            raise MissingStateError(
                f"The game has changed since it was tabulated, in {changed}. "
                "Change it back, or call `tabulate` again."
            )

    def _answer(self, state: State) -> Answer:
        self._require_unchanged()
        answer = find(self._rules, self._answers, state)
        if answer is None:
            has_key = hasattr(self._game, "key") and not hasattr(self._game, "exact_key")
            raise MissingStateError(
                f"The tablebase does not hold the state {state!r}: play does not lead to it from "
                f"the states that were tabulated.{_KEY_ADVICE if has_key else ''}"
            )
        return answer

    def save(self, path: file.Path) -> None:
        """Write it to a file. If that fails, an older file at `path` stays as it was."""
        game, _ = describe(self._owner, self._rules.game)
        fields = {"game": game, **self._answers.fields()}
        file.write(path, "tablebase", fields, self._answers.sections())

    @classmethod
    def load(
        cls, path: file.Path, game: Game[State, Move], *, roots: Iterable[State] | None = None
    ) -> Self:
        """The tablebase in a file. One that is damaged or not `game`'s raises `FormatError`.

        A file has only keys. To iterate over it when they are not the states themselves, give the
        `roots` that it was tabulated from, unless that was `initial()`.
        """
        kept = () if roots is None else list(iterate(roots))
        guard = Guard("game", game)
        with file.read(path, "tablebase") as saved:
            recognise(saved, game, as_tabulated(game))
            guard.search_ended()
            return cls(guard, Answers.read(saved), roots=kept)


def _disagreement(state: object) -> GameError:
    return GameError(
        f"The game does not bear out the value that the tablebase holds for the state {state!r}. "
        f"Either `key` gives one key to states that differ, or the rules changed.{_KEY_ADVICE}"
    )


def parts_of(tablebase: Tablebase[Any, Any]) -> tuple[Guard, Answers, TablebaseIndex]:
    """What a search works with."""
    return tablebase._owner, tablebase._answers, tablebase._index
