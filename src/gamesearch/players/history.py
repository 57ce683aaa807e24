"""The states that a game has been through, as far as the rule of repetition needs them."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any, Generic, Self

from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State, legal_moves, repetition_limit
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.rules import key_function

# How far a player looks for the moves that were made since it was last asked.
_MOST_STATES = 2000
_MOST_PLIES_BACK = 12


class History(Generic[State, Move]):
    """A state and those before it. It never changes, and keeps no past if the game has no rule."""

    def __init__(self, game: Game[State, Move], state: State, earlier: Iterable[State] = ()):
        if isinstance(earlier, str) or not isinstance(earlier, Iterable):
            raise OptionError(f"history must be a list of the earlier states, not {earlier!r}")
        self.game, self.limit = game, repetition_limit(game)
        self._key: Callable[[State], Any] | None = key_function(game) if self.limit else None
        self.states = (*earlier, state) if self.limit else (state,)
        self.keys = tuple(map(self.key_of, self.states))

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def earlier(self) -> tuple[State, ...]:
        return self.states[:-1]

    @property
    def is_repetition(self) -> bool:
        """Whether the rule ends the game here. An outcome of the game's own comes first."""
        if self.limit is None or self.keys.count(self.keys[-1]) < self.limit:
            return False
        return self.game.outcome(self.state) is None

    @property
    def is_near_repetition(self) -> bool:
        """Whether a return to some earlier state would end the game."""
        counts = Counter(self.keys)
        return any(counts[key] + 1 == self.limit for key in self.keys[:-1])

    @property
    def is_over(self) -> bool:
        return self.is_repetition or self.game.outcome(self.state) is not None

    def key_of(self, state: State) -> Hashable:
        return hashable(self._key(state)) if self._key else None

    def after(self, move: Move) -> Self:
        return self.then(self.game.play(self.state, move))

    def then(self, state: State) -> Self:
        if not self.limit:
            return self._with((state,), self.keys)
        return self._with((*self.states, state), (*self.keys, self.key_of(state)))

    def first(self, count: int) -> Self:
        """The history as it was when it had `count` states."""
        return self._with(self.states[:count], self.keys[:count])

    def _with(self, states: tuple[State, ...], keys: tuple[Hashable, ...]) -> Self:
        other = object.__new__(type(self))  # `copy` would take longer than most games' `play`.
        other.game, other.limit, other._key = self.game, self.limit, self._key
        other.states, other.keys = states, keys
        return other


class Recollection:
    """The history as a player works it out, when it is shown only the states of its own turns."""

    def __init__(self) -> None:
        self._played: History[Any, Any] | None = None
        """The game up to and including the player's latest move."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Recollection, ()  # Keys may mean nothing in another process.

    def note(self, history: History[State, Move], move: Move) -> None:
        kept = history.first(len(history.earlier)).then(_copied(history))
        self._played = kept.after(move)

    def leading_to(self, game: Game[State, Move], state: State) -> History[State, Move]:
        """The likeliest way in which play has come to `state`."""
        alone = History(game, state)
        seen: set[Hashable] = set()
        for start in self._starts(alone):
            if found := _by_others_moves(start, alone, seen):
                return found.first(len(found.earlier)).then(state)
        return alone

    def _starts(self, now: History[State, Move]) -> Iterator[History[State, Move]]:
        """The points from which the other players may have moved, the likeliest first."""
        game, played, key = now.game, self._played, now.keys[-1]
        new_game = History(game, game.initial())
        if played is None or played.game is not game:
            yield new_game
            return
        asked = played.first(len(played.earlier))
        if not played.is_over:
            yield played
            if asked.keys[-1] == key:  # The same question again.
                yield asked
        yield new_game
        yield played.first(1)  # A new game from the same position as the last.
        counts = range(len(asked.states), 0, -1)
        # Moves were taken back, and then perhaps the others chose differently.
        yield from (played.first(count) for count in counts if played.keys[count - 1] == key)
        yield from map(played.first, counts[:_MOST_PLIES_BACK])
        yield from map(asked.after, legal_moves(game, asked.state))  # Its own move was not made.


def _by_others_moves(
    start: History[State, Move], goal: History[State, Move], seen: set[Hashable]
) -> History[State, Move] | None:
    """A shortest way on from `start` to the goal's state, in which its player makes no move."""
    game, player = goal.game, goal.game.to_move(goal.state)
    queue = deque([start])
    while queue:
        history = queue.popleft()
        key = history.keys[-1]
        if key == goal.keys[-1] and not history.is_over:
            return history
        if key in seen or len(seen) + len(queue) > _MOST_STATES or history.is_over:
            continue
        seen.add(key)
        if game.to_move(history.state) != player:
            queue += map(history.after, legal_moves(game, history.state))
    return None


def _copied(history: History[State, Move]) -> State:
    """The latest state, safe from a caller who goes on to make moves on that very object."""
    with suppress(Exception):  # Some states cannot be copied, and some copies have another key.
        state = deepcopy(history.state)
        if history.key_of(state) == history.keys[-1]:
            return state
    return history.state
