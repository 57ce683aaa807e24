"""The key of a game that has no `key`: the state itself if it is a value, or else its contents.

Random games show which classes the states are made of. That only makes keys quicker to work out,
or lets more states share one. The exception is the order of a dict, which `==` ignores, as does
the key unless the rules are seen to depend on it.
"""

from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from enum import Enum
from types import SimpleNamespace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gamesearch.introspection.attributes import attributes_of, is_transparent
from gamesearch.introspection.crawler import Crawler
from gamesearch.introspection.freezer import ATOMS, COLLECTIONS, items_of
from gamesearch.introspection.origin import is_foreign
from gamesearch.kernel.content_key import (
    ATOM,
    BY_VALUE,
    HAS_CONSTANTS,
    PLAIN,
    SEQUENCE,
    UNORDERED,
    WHOLE,
    ContentKey,
    hashes_by_identity,
)
from gamesearch.kernel.playouts import behaviour, constants_among, copy_of, crawl, playout

_GAMES, _PLIES = 2, 40
_MOST_GAMES = 8
_MOST_PARTS = 3000
"""A larger state holds a table or a history, and would take longer to key than to search."""
_STATES_TO_REORDER, _PLIES_AFTER_REORDERING = 8, 10
_READERS_OF_ORDER = {"popitem", "reversed", "next"}
_SEQUENCES = (deque, bytearray, array)
_STANDARD: set[type] = {*_SEQUENCES, tuple, list, set, frozenset, range, complex, object}
_STANDARD |= {dict, defaultdict, Counter, OrderedDict, SimpleNamespace}


class _Survey(NamedTuple):
    content: ContentKey | None
    """`None` if the states cannot be keyed by their contents."""
    by_identity: frozenset[type]
    """The classes of the objects within the states that compare by identity."""


_surveys: "WeakKeyDictionary[type, dict[type, _Survey]]" = WeakKeyDictionary()
"""By the classes of the game and of its first state."""
_keys_with_constants: dict[int, tuple[object, ContentKey]] = {}
"""For the last few game objects whose keys depend on their constants, by `id`."""


def content_key_for(game: Any) -> Callable[[Any], Hashable] | None:
    """`None` if each state is to be its own key."""
    try:
        state = game.initial()
    except Exception:
        return None
    if _is_value(state):
        return None
    surveys = _surveys.setdefault(type(game), {})
    if type(state) not in surveys:
        surveys[type(state)] = _survey(game, state)
    content, by_identity = surveys[type(state)]
    if content and by_identity:
        if (kept := _keys_with_constants.get(id(game))) is None:
            if len(_keys_with_constants) >= _MOST_GAMES:
                _keys_with_constants.clear()
            kept = _keys_with_constants[id(game)] = (
                game,
                _with_constants(content, game, by_identity),
            )
        content = kept[1]
    return content.key if content else None


def _is_value(state: Any) -> bool:
    """Whether it already hashes and compares by its contents, as a table can make an array do."""
    if isinstance(state, tuple):
        return ATOMS.issuperset(map(type, state)) or all(map(_is_value, state))
    if isinstance(state, np.ndarray):
        return not state.dtype.hasobject
    if hashes_by_identity(type(state)):
        return not attributes_of(state)
    try:
        hash(state)
    except TypeError:
        return False
    return True


def _survey(game: Any, initial: object) -> _Survey:
    crawler = crawl(game)
    constants = constants_among(crawler.objects)
    states = [initial]
    for seed in range(_GAMES):
        with suppress(Exception):  # A search that goes that way will report it.
            states += (
                state for state, _ in playout(game, copy_of(initial, constants), seed, _PLIES)
            )

    known = set(map(id, constants))
    examples: dict[type, object] = {}
    for state in states:
        parts = _parts_of(state, known)
        # A state within a state is the one before it, so no two states would be alike.
        is_chain = type(state) not in COLLECTIONS and type(state) in map(type, parts)
        if len(parts) > _MOST_PARTS or is_chain:
            return _Survey(None, frozenset())
        examples |= {type(part): part for part in parts}

    kinds = {*examples, type(initial)} - PLAIN - {bool, float, tuple, list}
    if not all(map(_is_readable, (initial, *examples.values()))):
        return _Survey(None, frozenset())
    has_dicts = any(issubclass(kind, dict) for kind in kinds)
    minds_order = has_dicts and _minds_order(game, crawler, states, constants)
    treatments = {kind: _treatment(kind, minds_order) for kind in sorted(kinds, key=repr)}
    # A constant that no random game has put in a state may yet turn up in one.
    for kind in filter(hashes_by_identity, map(type, constants)):
        if kind is not type(game):
            treatments.setdefault(kind, WHOLE)
    return _Survey(ContentKey(treatments), frozenset(filter(hashes_by_identity, examples)))


def _is_readable(part: Any) -> bool:
    """Whether both Python and compiled code can put it in a key."""
    kind: Any = type(part)
    if kind in ATOMS or kind in _STANDARD or isinstance(part, Enum | np.generic | type):
        return True
    if kind is np.ndarray:
        return not part.dtype.hasobject
    return is_transparent(kind) and not is_foreign(kind)


def _treatment(kind: Any, minds_order: bool) -> int:
    if issubclass(kind, Enum):
        return ATOM if kind.__eq__ is object.__eq__ else 0
    if kind in _SEQUENCES:
        return SEQUENCE
    by_value = BY_VALUE if kind.__hash__ not in (None, object.__hash__) else 0
    if not is_transparent(kind):
        return WHOLE | by_value
    is_unordered = issubclass(kind, dict) and not (minds_order or issubclass(kind, OrderedDict))
    return by_value | (UNORDERED if is_unordered else 0)


def _parts_of(state: object, constants: set[int]) -> list[object]:
    """All that is in a state, or else over `_MOST_PARTS` of it. Constants are not looked into."""
    parts: list[Any] = [state]
    seen = set()
    for part in parts:
        if len(parts) > _MOST_PARTS:
            break
        if type(part) in ATOMS or id(part) in seen or (id(part) in constants and part is not state):
            continue
        seen.add(id(part))
        if isinstance(part, COLLECTIONS):
            parts += items_of(part)
        if is_transparent(part.__class__) and not isinstance(part, Enum):
            parts += attributes_of(part).values()
    return parts[1:]


def _minds_order(game: Any, crawler: Crawler, states: list[Any], constants: list[object]) -> bool:
    """Whether the rules have a way to ask for a dict's order, or play otherwise in another."""
    if _READERS_OF_ORDER & (crawler.attributes | crawler.globals):
        return True
    for state in states[:: 1 + len(states) // _STATES_TO_REORDER]:
        copies: dict[int, Any] = {}
        try:
            as_it_is, reordered = copy_of(state, constants), copy_of(state, constants, copies)
        except Exception:
            return True
        for each in copies.values():
            if isinstance(each, dict) and not isinstance(each, OrderedDict):
                for key in reversed(list(each)):
                    each[key] = each.pop(key)
        plies = _PLIES_AFTER_REORDERING
        if behaviour(game, as_it_is, plies) != behaviour(game, reordered, plies):
            return True
    return False


def _with_constants(content: ContentKey, game: object, kinds: frozenset[type]) -> ContentKey:
    constants = frozenset(each for each in crawl(game).objects if type(each) in kinds)
    if not constants:
        return content
    flagged = {kind: content.treatments[kind] | HAS_CONSTANTS for kind in map(type, constants)}
    return ContentKey(content.treatments | flagged, constants)
