"""Saving the arguments of a call of `play` as bytes, many times faster than a deep copy is made.

The bytes show whether the call changed its state, and give that state back. They are never stored.
"""

import copy
import io
import marshal
import pickle
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from gamesearch.introspection.freezer import equal, marshalled

_CODE = (type, FunctionType, ModuleType)


class Saved(NamedTuple):
    data: bytes
    is_pickled: bool

    @property
    def cost(self) -> float:
        """About how many microseconds it takes to save such a call twice."""
        return 20 + len(self.data) / 15 if self.is_pickled else 3 + len(self.data) / 100


class CallSaver:
    """Marshals built-in data, or an object whose attributes are such. Pickles any other state."""

    def __init__(self, game: object) -> None:
        self.shared: dict[int, object] = {id(game): game}
        """By `id`, the objects that are not to be copied."""
        self._is_plain: bool | None = None

    def save(self, state: object, move: object) -> Saved | None:
        if self._is_plain is None:  # An array can be marshalled, but comes back as bytes.
            data = marshalled(_fields(state))
            self._is_plain = bool(data and equal(marshal.loads(data), _fields(state)))
        if self._is_plain and (data := marshalled(_fields(state))):
            return Saved(data, False)
        file = io.BytesIO()
        pickler = _Pickler(file)
        pickler.shared, pickler.state = self.shared, state
        try:  # They are pickled together, since a move may hold a piece of its state.
            pickler.dump((state, move))
        except Exception:
            return None
        return Saved(file.getvalue(), True)

    def restore(self, saved: Saved, state: object, move: object) -> Any:
        """Copies of `state` and `move` as they were when they were saved."""
        if saved.is_pickled:
            return _Unpickler(saved.data, self.shared).load()
        if _fields(state) is state:
            return marshal.loads(saved.data), move
        former = copy.copy(state)
        object.__setattr__(former, "__dict__", marshal.loads(saved.data))
        return former, move


def _fields(state: object) -> object:
    """The attributes of a plain object, which are all that it holds; or else the state."""
    kind = type(state)
    is_plain = kind.__base__ is object and not hasattr(kind, "__slots__")
    return getattr(state, "__dict__", state) if is_plain else state


class _Pickler(pickle.Pickler):
    """Writes only the `id` of what is `shared`, and shares code, which may have no global name."""

    shared: dict[int, object]
    state: object

    def reducer_override(self, part: object) -> Any:
        if part is id or part is self.state:
            return NotImplemented
        if isinstance(part, _CODE):
            self.shared[id(part)] = part
        return (id, (id(part),)) if id(part) in self.shared else NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: dict[int, object]) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._shared.__getitem__ if found is id else found
