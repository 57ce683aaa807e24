"""The special methods of a class, as the runtime finds them in its record."""

import enum
from types import FunctionType

import numpy as np

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.objects import library
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation import classes, stand_ins
from gamesearch.jit.objects.translation.classes import ClassInfo, Found
from gamesearch.jit.objects.translation.constants import Constants
from gamesearch.jit.objects.translation.frame import ABSENT
from gamesearch.jit.objects.translation.lookup import NO_FORM

_SERVED = (list, tuple, dict, set, frozenset, int, float, str)
_COPY_HOOKS = ("__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__getnewargs_ex__")


def special_method(world: Constants, info: ClassInfo, number: int) -> object:
    """`ABSENT` leaves it to the runtime. Anything that is not a function makes it give up."""
    kind, name = info.kind, layout.SPECIALS[number]
    if number == layout.NEW:
        return world.once(stand_ins.constructor, kind)
    if kind is type and not any(issubclass(each.kind, enum.Enum) for each in world.classes):
        return ABSENT
    found = world.find(kind, name)
    if number in (layout.COPY, layout.DEEP_COPY):
        if issubclass(kind, enum.Enum):
            return ABSENT
        hooks = filter(None, (world.find(kind, hook) for hook in _COPY_HOOKS))
        if not found and any(map(_is_users_function, hooks)):
            return NO_FORM
    if kind is np.ndarray and number == layout.HASH:
        return None
    if found is None or (info.number < layout.FIRST_ERROR and not found.is_stand_in):
        return ABSENT
    is_objects = found.owner is object or found.value is vars(object).get(name, ABSENT)
    if found.owner in _SERVED or (is_objects and number != layout.REPR):
        return ABSENT
    if found.is_stand_in and found.value is library.as_built_in:
        return ABSENT
    return (
        found.value
        if isinstance(found.value, FunctionType | None) or classes.is_cached_function(found.value)
        else NO_FORM
    )


def _is_users_function(found: Found) -> bool:
    return isinstance(found.value, FunctionType) and not is_foreign(found.value)
