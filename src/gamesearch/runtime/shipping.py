"""Sending games, players and errors to and from processes that cannot import their code."""

import functools
import io
import pickle
import sys
import threading
import traceback
from collections import OrderedDict
from types import CodeType, ModuleType
from typing import Any, Generic, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

import cloudpickle

from gamesearch.errors import GameSearchError, OptionError
from gamesearch.introspection.origin import Origin, origin_of
from gamesearch.introspection.sources import SENT_SOURCES, texts_of

Contents = TypeVar("Contents")

_MOST_KEPT = 2
_sent: "WeakValueDictionary[str, Payload[Any]]" = WeakValueDictionary()
_received: "OrderedDict[str, Payload[Any]]" = OrderedDict()
_lock = threading.Lock()


class Payload(Generic[Contents]):
    """What all the jobs of one call share. A worker unpacks it once, and keeps it for a while.

    So whatever a job leaves in the contents, such as a table, is there for the next job.
    Only a payload that `travels`, to another process, is pickled.
    """

    def __init__(self, contents: Contents, description: str, *, travels: bool) -> None:
        self.contents = contents
        self.called_off = threading.Event()
        """Set when the call ends. Only jobs in the caller's own process can see that."""
        self._name = uuid4().hex
        self._description = description
        self._packed = _pack(contents, description) if travels else b""
        _sent[self._name] = self

    def label(self) -> tuple[str, str, bytes]:
        """The arguments of `unpack`, which any executor can send."""
        return self._name, self._description, self._packed


def unpack(name: str, description: str, packed: bytes) -> Payload[Any]:
    """The payload with this label: the original in the sender's process, and elsewhere a copy."""
    if payload := _sent.get(name):
        return payload
    with _lock:
        if name not in _received:
            try:
                sources, pickled = pickle.loads(packed)
                SENT_SOURCES.update(sources)
                contents = pickle.loads(pickled)
            except Exception as error:
                raise OptionError(
                    f"A worker cannot load {description}: {error!r}. Workers need the same "
                    "versions of Python, gamesearch and any library that the game imports."
                ) from error
            _received[name] = Payload(contents, description, travels=False)
            while len(_received) > _MOST_KEPT:
                _received.popitem(last=False)
        _received.move_to_end(name)
        return _received[name]


class Failure:
    """An exception that can leave a worker whatever its class, with its traceback as its cause."""

    def __init__(self, error: BaseException) -> None:
        self.error = error

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            packed = cloudpickle.dumps(self.error)
        except Exception:
            packed = b""
        traceback_text = "".join(traceback.format_exception(self.error))
        return _load_failure, (packed, f"{type(self.error).__name__}: {self.error}", traceback_text)


class WorkerTraceback(Exception):
    """Where an exception was raised on a worker, as text."""


def _load_failure(packed: bytes, summary: str, traceback_text: str) -> Failure:
    """Unpickle a `Failure`. An error that cannot be loaded is replaced by its summary."""
    try:
        error = pickle.loads(packed)
    except Exception:
        error = GameSearchError(summary)
    error.__cause__ = WorkerTraceback(f"\n{traceback_text.rstrip()}")
    return Failure(error)


def _pack(contents: object, description: str) -> bytes:
    """Pickle the user's own modules whole if that can be done, and else by their names."""
    with _lock:  # cloudpickle has one list of such modules for the whole process.
        listed = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in _own_modules() if module.__name__ not in listed]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _dumps(contents, {"__main__", *(module.__name__ for module in modules)})
        except Exception:
            pass
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    try:
        return _dumps(contents, {"__main__"})
    except Exception as error:
        raise OptionError(
            f"The executor's workers need a copy of {description}, and pickling failed: {error}. "
            "Keep locks, open files and the like out of it, or use a ThreadPoolExecutor."
        ) from error


def _own_modules() -> list[ModuleType]:
    """The user's loaded modules, from packages that are pure Python throughout."""
    own, others = {}, {"__main__", "__mp_main__"}
    for name, module in list(sys.modules.items()):
        package = name.partition(".")[0]
        if package in others or type(module) is not ModuleType:
            continue
        file = vars(module).get("__file__")
        if not isinstance(file, str):
            continue
        if origin_of(module) is not Origin.USER or not file.endswith(".py"):
            others.add(package)
        elif module.__name__ == name:
            own[name] = module
    return [module for name, module in own.items() if name.partition(".")[0] not in others]


def _dumps(contents: object, whole_modules: set[str]) -> bytes:
    """Pickle `contents` with its source code, which the compiler needs and a worker may lack."""
    sources: dict[str, list[str]] = {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        """Also copies the caches of `functools`, empty, which rules often use."""

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CodeType) and value.co_filename not in sources:
                sources[value.co_filename] = list(dict.fromkeys(texts_of(value.co_filename, {})))
            if isinstance(value, functools.cached_property):
                return functools.cached_property, (value.func,), {"attrname": value.attrname}
            if isinstance(value, _CACHED_FUNCTION) and value.__module__ in whole_modules:
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    file = io.BytesIO()
    Pickler(file).dump(contents)
    return pickle.dumps((sources, file.getvalue()))


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


_CACHED_FUNCTION: Any = type(functools.cache(_cached))
