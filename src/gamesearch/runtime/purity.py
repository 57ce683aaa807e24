"""Noticing a `play` that changes the state that it is given, as a shallow copy makes it do.

A few calls are first tried on a copy. During a search, the state is compared before and after each
of the first calls, and then ever more seldom. The root is looked at again at the end. A
change that makes no difference to the game, such as a cache being filled, is let be.
"""

import marshal
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from gamesearch.errors import ChangedStateError
from gamesearch.game import described, legal_moves
from gamesearch.introspection.freezer import ATOMS, equal, marshalled
from gamesearch.introspection.origin import Origin, origin_of
from gamesearch.introspection.snapshot import snapshot
from gamesearch.kernel.playouts import behaviour, constants_among, copy_of, crawl, playout
from gamesearch.runtime.saved_calls import CallSaver

_LARGEST_STATE = 5000
_FIRST_TRIALS = 6
_PLIES_TO_COMPARE = 100
_LONGEST_GAP = 2048
# Costs are rough microseconds. They are not measured, so that every run checks the same calls.
_FREE_COST = 3000
_COST_OF_JUDGING = 500
_COST_OF_A_STEP, _MOST_STEPS = 200, 15


@dataclass
class _Schedule:
    """How often one class's `play` is checked: always at first, and then at gaps that grow."""

    spent: float = 0
    calls_left: int = 0

    def charge(self, cost: float) -> None:
        """The dearer a check was, the more calls go by before the next."""
        self.spent += cost
        steps = min(max(0, self.spent - _FREE_COST) / _COST_OF_A_STEP, _MOST_STEPS)
        self.calls_left = min(int(cost * steps), _LONGEST_GAP)


_schedules: "WeakKeyDictionary[type, _Schedule]" = WeakKeyDictionary()


def needs_watching(game: object, state: object) -> bool:
    return _can_change(state) and origin_of(type(game)) is not Origin.BUNDLED


def _can_change(state: object) -> bool:
    if isinstance(state, tuple | frozenset):
        return not ATOMS.issuperset(map(type, state)) and any(map(_can_change, state))
    return type(state) not in ATOMS


def try_first_moves(game: Any, root: object) -> None:
    """Before the first search of a class of game, on any path."""
    if type(game) in _schedules:
        return
    try:
        for state, _ in playout(game, copy_of(root, [game]), 0, _FIRST_TRIALS):
            for move in legal_moves(game, state)[:1]:
                _try_on_a_copy(game, state, move)
    except ChangedStateError:
        raise
    except Exception:  # A search that goes that way will report it.
        pass
    _schedules[type(game)] = _Schedule()


def checked(game: Any) -> Callable[[Any, Any], Any]:
    """`game.play`, which often makes sure that it leaves its state as it was."""
    play, schedule, saver = game.play, _schedules[type(game)], CallSaver(game)

    def checked_play(state: Any, move: Any) -> Any:
        if schedule.calls_left > 0:
            schedule.calls_left -= 1
            return play(state, move)
        before = saver.save(state, move)
        child = play(state, move)
        schedule.charge(before.cost if before else _FREE_COST)
        if before and saver.save(state, move) != before:
            try:
                _try_on_a_copy(game, *saver.restore(before, state, move))
            except ChangedStateError:
                schedule.spent, schedule.calls_left = -math.inf, 0  # No later search may miss it.
                raise
            except Exception:  # The state could not be put together again.
                pass
            # Perhaps the rules could not play from a state whose constants were copies.
            saver.shared |= {id(each): each for each in constants_among(crawl(game).objects)}
            schedule.charge(_COST_OF_JUDGING)
        return child

    return checked_play


class RootWatch:
    """The root as it was before a search. If it shares a part with a later state, both change."""

    def __init__(self, game: Any, root: object) -> None:
        self._game, self._root = game, root
        self._contents = _contents(game, root)
        self._said = None if isinstance(self._contents, bytes) else _first_answers(game, root)

    def require_unchanged(self) -> None:
        game, root, contents = self._game, self._root, self._contents
        if _contents(game, root) == contents:
            return
        if self._said is None:
            assert isinstance(contents, bytes)
            has_changed = _play_differently(game, marshal.loads(contents), root)
        else:
            has_changed = self._said != _first_answers(game, root) == _first_answers(game, root)
        if has_changed:
            raise _changed_state(f"the search has changed its first state into {described(root)}")


def _try_on_a_copy(game: Any, state: object, move: object) -> None:
    # To find the game's constants takes a while, so the first copy goes without them.
    if _changed_copy(game, state, move, [game]) is not None:
        changed = _changed_copy(game, state, move, constants_among(crawl(game).objects))
        if changed is not None and _play_differently(game, state, changed):
            raise _changed_state(
                f"the move {described(move)} changes {described(state)} into {described(changed)}"
            )


def _changed_copy(game: Any, state: object, move: object, constants: list[object]) -> object:
    """A copy of the state after `play` has been given it; or `None` if that left it as it was."""
    try:  # They are copied together, since a move may hold a piece of its state.
        state, move = copy_of((state, move), [each for each in constants if each is not state])
        before = _contents(game, state)
        game.play(state, move)
    except Exception:  # The real call will report it, unless the copying was at fault.
        return None
    return state if _contents(game, state) != before else None


def _contents(game: object, state: object) -> object:
    """Marshalled if it is built-in data that can be read back, as an array cannot."""
    data = marshalled(state)
    if data and equal(marshal.loads(data), state):
        return data
    return snapshot(state, _LARGEST_STATE, skip=game)


def _first_answers(game: Any, state: object) -> list[object]:
    try:
        _, moves = next(playout(game, state, 0, 1))
        return [moves, game.to_move(state) if moves else game.outcome(state)]
    except Exception:
        return []


def _play_differently(game: Any, was: object, now: object) -> bool:
    constants = constants_among(crawl(game).objects)
    try:
        copies = [copy_of(state, constants) for state in (was, was, now)]
    except Exception:
        return False
    first, again, changed = (behaviour(game, each, _PLIES_TO_COMPARE) for each in copies)
    if first != again:  # A noisy evaluator, say. Only built-in data is then sure to be no cache.
        return marshalled(was) is not None
    return first != changed


def _changed_state(evidence: str) -> ChangedStateError:
    return ChangedStateError(
        f"`play` changes the state that it is given, which it must not: {evidence}. Work on a "
        "copy. `board.copy()` and `board[:]` still share the lists within the board, so use "
        "`copy.deepcopy(state)`, or copy each part that the move changes."
    )
