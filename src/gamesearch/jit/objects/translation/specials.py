"""The special methods of a class, as the runtime finds them in its record."""

import collections
import enum
from types import FunctionType, MemberDescriptorType, SimpleNamespace

import numpy as np

from gamesearch.introspection.origin import is_foreign
from gamesearch.jit.objects import library
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation import classes, synthetic
from gamesearch.jit.objects.translation.classes import ClassInfo, Found
from gamesearch.jit.objects.translation.constants import ConstantPool
from gamesearch.jit.objects.translation.lookup import NO_FORM
from gamesearch.jit.objects.translation.source import is_generated
from gamesearch.jit.readers import ABSENT

_SERVED = (list, tuple, dict, set, frozenset, int, float, str)
# The methods that `copy` calls, if a class has them.
_COPY_STEPS = ("__new__", "__getnewargs__", "__getstate__", "__setstate__", "__getattr__")
_COPY_HOOKS = ("__reduce_ex__", "__reduce__", "__getnewargs_ex__")
_FILLERS = {layout.LIST: ("append", "extend"), layout.DICT: ("__setitem__", "__iter__", "items")}
# These are copied by a call of the class, which for a subclass may do anything.
_CALLED_TO_COPY = (
    *(collections.defaultdict, collections.Counter, collections.OrderedDict, collections.deque),
    *(bytearray, SimpleNamespace),
)


def special_method(world: ConstantPool, info: ClassInfo, number: int) -> object:
    """The function for one of a class's special methods, by its number in `layout.SPECIALS`.

    `ABSENT` leaves it to the runtime. Anything else that is no function makes the runtime give up.
    """
    kind, name = info.kind, layout.SPECIALS[number]
    if number == layout.NEW:
        return world.once(synthetic.constructor, kind)
    if kind is type and not any(issubclass(each.kind, enum.Enum) for each in world.classes):
        return ABSENT
    found = world.find(kind, name)
    if number in (layout.COPY, layout.DEEP_COPY):
        if issubclass(kind, enum.Enum):
            return ABSENT
        if not found:
            return _copier(world, info, number == layout.DEEP_COPY)
    if number == layout.KEYS_OF and not found and world.find(kind, "__getattr__"):
        return NO_FORM
    if kind is np.ndarray and number == layout.HASH:
        return None
    if found is None or (info.number < layout.FIRST_ERROR and not found.is_substitute):
        return ABSENT
    if number in (layout.STR, layout.REPR) and found.owner in (int, float, str):
        return world.once(synthetic.plain_text, name)
    is_objects = found.owner is object or found.value is vars(object).get(name, ABSENT)
    if is_objects and found.owner is not object and issubclass(kind, _SERVED):
        return NO_FORM
    bases = (base for base in _SERVED if issubclass(kind, base))
    if found.value and any(found.value is vars(base).get(name) for base in bases):
        return ABSENT
    if found.owner in _SERVED or (is_objects and number != layout.REPR):
        return ABSENT
    if found.is_substitute and found.value is library.as_built_in:
        return ABSENT
    return (
        found.value
        if isinstance(found.value, FunctionType | None) or classes.is_cached_function(found.value)
        else NO_FORM
    )


def _copier(world: ConstantPool, info: ClassInfo, is_deep: bool) -> object:
    kind = info.kind

    def has_own(*names: str) -> bool:
        return any(_is_users(world.find(kind, name)) for name in names)

    if issubclass(kind, BaseException) or (info.is_users and issubclass(kind, _CALLED_TO_COPY)):
        return NO_FORM
    if not info.is_users:
        return ABSENT
    if has_own(*_COPY_HOOKS, *_FILLERS.get(info.layout, ())):
        return NO_FORM
    if not has_own(*_COPY_STEPS):
        return ABSENT
    has_members = any(isinstance(getattr(kind, n, None), MemberDescriptorType) for n in info.slots)
    if has_members or info.layout not in (layout.INSTANCE, layout.TUPLE):
        return NO_FORM
    return world.once(synthetic.copier, kind, is_deep, has_own("__getstate__"))


def _is_users(found: Found | None) -> bool:
    if found is None or found.is_substitute or is_foreign(found.owner):
        return False
    function = getattr(found.value, "__func__", found.value)
    return not (
        isinstance(function, FunctionType) and (is_foreign(function) or is_generated(function))
    )
