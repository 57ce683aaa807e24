"""The states of a tablebase, which keeps only keys: made from those, or else found by play."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import chain
from operator import call
from typing import Any

import numpy as np

from gamesearch.algorithms.tabulate.answers import Answers
from gamesearch.game import Move, State
from gamesearch.kernel.keys import ArrayKey
from gamesearch.kernel.playouts import playout
from gamesearch.kernel.rules import Rules, is_own_key
from gamesearch.kernel.tablebase_view import NO_ROW
from gamesearch.storage.key_list import KeyList

Restorer = Callable[[Any], Any]

_SAMPLED_ROOTS, _GAMES, _PLIES = 16, 16, 60
_KEYS_AT_ONCE = 4096
_BUILT_IN = {int, float, bool, str, bytes}


class _Ambiguous(Exception):
    """States have several classes in one place, and a key does not say which."""


def sample_of(roots: Sequence[State]) -> Sequence[State]:
    return roots[:: -(-len(roots) // _SAMPLED_ROOTS)]


def restorer_for(rules: Rules[State, Move], roots: Sequence[State]) -> Restorer | None:
    """A function from a key to its state, if each state is its own key.

    Words and files keep a key's value but not its classes, so those are learnt from random games.
    """
    if not is_own_key(rules):
        return None
    starts = sample_of(roots)
    examples = list(starts)
    for seed in range(_GAMES):
        with suppress(Exception):  # The game need not go on from a state that was not tabulated.
            games = playout(rules.game, starts[seed % len(starts)], seed, _PLIES)
            examples += (state for state, _ in games)
    try:
        return _restorer(examples)
    except _Ambiguous:
        return None


def _restorer(examples: list[Any]) -> Restorer:
    """For one place within a state, given what has been seen there."""
    examples = [each for each in examples if each is not None]
    kinds = set(map(type, examples))
    if len(kinds) != 1:
        if kinds <= _BUILT_IN:
            return _as_it_is
        raise _Ambiguous
    (kind,) = kinds
    if issubclass(kind, tuple) and len(set(map(len, examples))) == 1:
        places = [_restorer(list(column)) for column in zip(*examples, strict=True)]
        return partial(_by_place, kind, places)
    if issubclass(kind, tuple | frozenset):
        return partial(_by_item, kind, _restorer([*chain.from_iterable(examples)]))
    if issubclass(kind, bool | float | Enum | np.generic):
        return partial(_converted, kind)
    if issubclass(kind, int | str | bytes) and kind not in _BUILT_IN:
        raise _Ambiguous  # It may hold more than its value.
    return _as_it_is


def _as_it_is(key: Any) -> Any:
    if isinstance(key, ArrayKey):
        return np.frombuffer(key.data, key.dtype).reshape(key.dimensions).copy()
    return tuple(map(_as_it_is, key)) if type(key) is tuple else key


def _by_place(kind: Any, places: list[Restorer], key: Any) -> Any:
    if not isinstance(key, tuple) or len(key) != len(places):
        return _as_it_is(key)
    return tuple.__new__(kind, map(call, places, key))


def _by_item(kind: Any, restore: Restorer, key: Any) -> Any:
    base: Any = tuple if issubclass(kind, tuple) else frozenset
    return base.__new__(kind, map(restore, key)) if isinstance(key, base) else _as_it_is(key)


def _converted(kind: Any, key: Any) -> Any:
    with suppress(TypeError, ValueError, OverflowError):
        if (value := kind(key)) == key:
            return value
    return key


def unpacked(keys: KeyList) -> Iterator[Any]:
    if shape := keys.shape:
        for start in range(0, keys.words.shape[1], _KEYS_AT_ONCE):
            for words in keys.words[:, start : start + _KEYS_AT_ONCE].T.tolist():
                yield shape.unpack(iter(words))
    yield from keys.objects


def walk(rules: Rules[State, Move], answers: Answers, roots: Sequence[State]) -> Iterator[State]:
    """A state for each key that play reaches from the roots, found in the order of `tabulate`."""
    is_found = bytearray(len(answers.keys))
    # A finished state stands for its key only if no other state has it.
    endings: dict[int, State] = {}
    pending: list[State] = []

    def meet(state: State) -> None:
        row = answers.row_of(rules.key(state))
        if row != NO_ROW and not is_found[row]:
            if rules.outcome(state) is None:
                is_found[row] = True
                pending.append(state)
            else:
                endings.setdefault(row, state)

    for root in roots:
        meet(root)
        while pending:
            state = pending.pop()
            for move in rules.moves(state):
                meet(rules.play(state, move))
            yield state
    yield from (state for row, state in endings.items() if not is_found[row])
