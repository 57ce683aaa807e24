"""The guard in a pickle of version 1, whose settings are frozen in the form of that version."""

from array import array
from typing import Any

import numpy as np

from gamesearch.introspection.attributes import slot_names
from gamesearch.introspection.freezer import equal, marshalled
from gamesearch.introspection.settings import Settings, kind_of, settings_of
from gamesearch.introspection.versions import MAPPINGS
from gamesearch.table.guard import Guard


class Owner(Guard):
    """Those pickles know the class by this name. Only they make instances of it."""

    def _differing(self, subject: object, now: Settings, names: set[str]) -> set[str]:
        then = self._settings
        names = names - _unrecorded(subject, then)
        return {name for name in names if not _matches(now.get(name), then.get(name))}


def _matches(value: Any, form: Any) -> bool:
    """Whether version 1 would have frozen `value` as `form`."""
    if form is type(value):  # A cycle was cut here.
        return True
    if isinstance(value, np.ndarray):
        return equal(form, (value.dtype.str, value.shape, value.tobytes()))
    if isinstance(value, bytearray | array):
        return equal(form, bytes(value))
    if isinstance(value, tuple | list):
        if isinstance(form, list):
            return len(value) == len(form) and all(map(_matches, value, form))
        return isinstance(form, bytes) and form == marshalled(value)
    if isinstance(value, MAPPINGS):
        has_same_keys = isinstance(form, dict) and value.keys() == form.keys()
        return has_same_keys and all(_matches(value[key], form[key]) for key in form)
    match form:
        case tuple((kind, dict(then))):
            now, unrecorded = settings_of(value), _unrecorded(value, then)
            recorded = {name: now[name] for name in now.keys() - unrecorded}
            return equal(kind, kind_of(value)) and _matches(recorded, then)
    return equal(form, value) or equal(form, kind_of(value))


def _unrecorded(value: object, then: Settings) -> set[str]:
    """Version 1 left out private slots."""
    kind: Any = type(value)
    return set(slot_names(kind)) - then.keys()
