"""What all objects, classes and exceptions have."""

import types

from gamesearch.jit.objects.runtime import calls, copying, hashing, ints, sequences, values
from gamesearch.jit.objects.runtime.layout import (
    CALL,
    CLASS,
    DICT,
    ERRORS,
    FUNCTION,
    INSTANCE,
    OPAQUE,
    TUPLE,
    Class,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, methods_of, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED


def new_object(kind: Value, /) -> Value:
    if not values.is_a(kind, CLASS):
        raise GiveUp(UNSUPPORTED, kind)
    return calls.blank(kind)


def new_tuple(kind: Class, items: Value = (), /) -> Value:
    if not values.is_a(kind, CLASS) or kind.instance_header & 255 != TUPLE:
        raise GiveUp(UNSUPPORTED, kind)
    return calls.tuple_of_class(kind.instance_header, kind.slots, sequences.as_sequence(items))


def set_plainly(self: Value, name: Value, value: Value, /) -> None:
    values.set_slot(self, _slot_of(self, name), value)


@methods_of(object)
class ObjectMethods:
    __new__ = staticmethod(new_object)  # type: ignore[assignment]
    __setattr__ = set_plainly  # type: ignore[assignment]

    def __init__(self, /) -> None:
        pass

    def __hash__(self, /) -> Value:
        if not values.is_a(self, INSTANCE):
            raise GiveUp(UNSUPPORTED, self)
        return ints.signed(hashing.of_identity(self))  # type: ignore[arg-type]


# Each of these classes has an `__init__` of its own, and they all do the same.
@methods_of(BaseException, Exception, ArithmeticError, LookupError, RuntimeError, TypeError)
@methods_of(NotImplementedError, *ERRORS)
class ErrorMethods:
    def __init__(self, /, *args: Value) -> None:
        self.args = args


@methods_of(types.SimpleNamespace)
class NamespaceMethods:
    def __eq__(self, other: Value, /) -> Value:
        return (
            vars(self) == vars(other)
            if isinstance(other, types.SimpleNamespace)
            else NotImplemented
        )


@methods_of(type)
class EnumClassMethods:
    """The special methods of an enum's class."""

    def __iter__(self: Value, /) -> Value:
        return iter(_members(self)[0])

    def __reversed__(self: Value, /) -> Value:
        return reversed(_members(self)[0])

    def __len__(self: Value, /) -> Value:
        return len(_members(self)[0])

    def __getitem__(self: Value, name: Value, /) -> Value:
        return _members(self)[1][name]

    def __contains__(self: Value, member: Value, /) -> Value:
        if values.class_of(member) is not self or member not in _members(self)[0]:
            raise GiveUp(UNSUPPORTED, self)
        return True


def unlisted_member() -> Value:
    raise GiveUp("it asks an enum for a value that none of its members has")


def _members(kind: Class) -> Value:
    if kind.members is None:
        raise GiveUp(UNSUPPORTED, kind)
    return kind.members


@stands_for(callable)
def is_callable(value: Value, /) -> bool:
    kind = values.kind_of(value)
    if kind == OPAQUE:
        raise GiveUp(UNSUPPORTED, value)
    return kind == FUNCTION or kind == CLASS or values.special(value, CALL) is not MISSING


@stands_for(issubclass)
def is_subclass(kind: Class, ancestor: Class, /) -> bool:
    if not (values.is_a(kind, CLASS) and values.is_a(ancestor, CLASS)) or kind.ancestors is MISSING:
        raise GiveUp(UNSUPPORTED, kind)
    return values.descends(kind, values.concrete(ancestor))


def _slot_of(owner: Value, name: Value) -> int:
    slot = sequences.find(values.class_of(owner).slot_names, name, 0, 1 << 30)
    if slot < 0:
        raise GiveUp("it gives an object a new attribute", owner)
    return slot


@stands_for(vars)
def attributes_of(owner: Value, /) -> Value:
    if not values.class_of(owner).has_dict:
        raise GiveUp(UNSUPPORTED, owner)
    return Attributes(owner)


def replace_attributes(owner: Value, attributes: Value) -> None:
    """`owner.__dict__ = attributes`."""
    if not values.is_exactly(attributes, DICT):
        raise GiveUp(UNSUPPORTED, attributes)
    for name in vars(owner).copy():
        set_plainly(owner, name, MISSING)
    vars(owner).update(attributes)


class Attributes:
    """An object's `__dict__`."""

    stands_for = dict

    def __init__(self, owner: Value) -> None:
        self._owner = owner

    def copy(self) -> Value:
        slots, found = values.slots_of(self._owner), {}
        for slot, name in enumerate(values.class_of(self._owner).slot_names):
            if name is not None and slots[-1 - slot] is not MISSING:
                found[name] = slots[-1 - slot]
        return found

    __copy__ = copy

    def __deepcopy__(self, memo: Value) -> Value:
        return copying.deepcopy(self.copy(), memo)

    def update(self, other: Value = (), /, **named: Value) -> None:
        for name, value in dict(
            other.copy() if isinstance(other, Attributes) else other, **named
        ).items():
            set_plainly(self._owner, name, value)

    def items(self) -> Value:
        return self.copy().items()

    def values(self) -> Value:
        return self.copy().values()

    def get(self, name: Value, default: Value = None, /) -> Value:
        return self.copy().get(name, default)

    def __iter__(self) -> Value:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def __getitem__(self, name: Value) -> Value:
        return self.copy()[name]

    def __setitem__(self, name: Value, value: Value) -> None:
        set_plainly(self._owner, name, value)

    def __eq__(self, other: Value) -> Value:
        return self.copy() == (other.copy() if isinstance(other, Attributes) else other)
