"""An object's `__dict__`, as a view of its slots.

In a program that uses one, each object has a further slot for the order in which its attributes
were set: a number with a digit for each, in the base of one more than the count of the slots.
"""

from gamesearch.jit.objects.library import objects
from gamesearch.jit.objects.runtime import copying, scanning, values
from gamesearch.jit.objects.runtime.layout import DICT, Class, Value
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, inline, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED


@inline
def _order_of(owner: Value) -> Value:
    order = values.slots_of(owner)[-1 - values.class_of(owner).wraps]
    return 0 if order is MISSING else order


@inline
def set_in_order(owner: Value, slot: int, value: Value) -> None:
    if values.slots_of(owner)[-1 - slot] is MISSING:
        kind = values.class_of(owner)
        values.set_slot(owner, kind.wraps, _order_of(owner) * (kind.slots + 1) + (slot + 1))
    values.set_slot(owner, slot, value)


def _slots_in_order(owner: Value) -> Value:
    base, order, slots = values.class_of(owner).slots + 1, _order_of(owner), []
    while order:
        slots.append(order % base - 1)
        order //= base
    return slots[::-1]


def remove(owner: Value, slot: int) -> None:
    kind = values.class_of(owner)
    order: Value = 0
    for other in _slots_in_order(owner):
        if other != slot:
            order = order * (kind.slots + 1) + other + 1
    values.set_slot(owner, kind.wraps, order)
    values.set_slot(owner, slot, MISSING)


def _slot_of(owner: Value, name: Value) -> int:
    if not values.is_text(name):
        raise GiveUp(UNSUPPORTED, name)
    return scanning.find(values.class_of(owner).slot_names, name, 0, 1 << 30)


@stands_for(vars)
def attributes_of(owner: Value, /) -> Value:
    attributes = getattr(owner, "__dict__", None)
    if not isinstance(attributes, Attributes):
        raise GiveUp(UNSUPPORTED, owner)
    return attributes


def replace(owner: Value, attributes: Value) -> None:
    """`owner.__dict__ = attributes`."""
    if not values.is_exactly(attributes, DICT):
        raise GiveUp(UNSUPPORTED, attributes)
    for slot in _slots_in_order(owner):
        remove(owner, slot)
    Attributes(owner).update(attributes)


def _fill(blank: Value, model: Value, kind: Class) -> None:
    for slot in range(kind.slots):
        if kind.slot_names[slot] is not None or slot == kind.wraps:
            values.set_slot(blank, slot, values.slots_of(model)[-1 - slot])


class Attributes:
    stands_for = dict

    def __init__(self, owner: Value) -> None:
        self._owner = owner

    def copy(self) -> Value:
        names, slots = values.class_of(self._owner).slot_names, values.slots_of(self._owner)
        return {
            names[slot]: slots[-1 - values.small(slot)] for slot in _slots_in_order(self._owner)
        }

    __copy__ = copy

    def __deepcopy__(self, memo: Value) -> Value:
        return copying.deepcopy(self.copy(), memo)

    def update(self, other: Value = (), /, **named: Value) -> None:
        owner, kind = self._owner, values.class_of(self._owner)
        is_alike = isinstance(other, Attributes) and values.class_of(other._owner) is kind
        if is_alike and _order_of(owner) == 0 and not named:
            _fill(owner, other._owner, kind)
        else:
            for name, value in dict(other, **named).items():
                self[name] = value

    def get(self, name: Value, default: Value = None, /) -> Value:
        slot = _slot_of(self._owner, name)
        value = values.slots_of(self._owner)[-1 - slot] if slot >= 0 else MISSING
        return default if value is MISSING else value

    def __getitem__(self, name: Value) -> Value:
        if name not in self:
            raise KeyError
        return self.get(name)

    def __contains__(self, name: Value) -> bool:
        return self.get(name, MISSING) is not MISSING

    def __setitem__(self, name: Value, value: Value) -> None:
        slot = _slot_of(self._owner, name)
        if slot < 0:
            objects.about_to_change(self._owner)
            raise GiveUp("it gives an object a new attribute", self._owner)
        set_in_order(self._owner, slot, value)

    def __delitem__(self, name: Value) -> None:
        self.pop(name)

    def pop(self, name: Value, default: Value = MISSING, /) -> Value:
        if default is not MISSING and name not in self:
            return default
        value = self[name]
        remove(self._owner, _slot_of(self._owner, name))
        return value

    def setdefault(self, name: Value, default: Value = None, /) -> Value:
        if name not in self:
            self[name] = default
        return self[name]

    def keys(self) -> Value:
        return self.copy().keys()

    def values(self) -> Value:
        return self.copy().values()

    def items(self) -> Value:
        return self.copy().items()

    def __iter__(self) -> Value:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(_slots_in_order(self._owner))

    def __eq__(self, other: Value) -> Value:
        return self.copy() == (other.copy() if isinstance(other, Attributes) else other)

    def __or__(self, other: Value) -> Value:
        return self.copy() | (other.copy() if isinstance(other, Attributes) else other)
