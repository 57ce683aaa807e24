"""Reading attributes. For an object of unknown class, a dispatcher does it."""

import ast
import enum
import logging
import operator
from collections import _tuplegetter  # type: ignore[attr-defined]
from collections.abc import Callable
from functools import cached_property, partial
from types import (
    DynamicClassAttribute,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np

from gamesearch.introspection.origin import is_foreign, is_written_in_c
from gamesearch.jit.objects.library import objects, own_attributes
from gamesearch.jit.objects.runtime import calls, iteration, layout, memory, values
from gamesearch.jit.objects.runtime.layout import Struct
from gamesearch.jit.objects.runtime.primitives import METHODS, MISSING
from gamesearch.jit.objects.translation import classes, synthetic
from gamesearch.jit.objects.translation.classes import ClassInfo, Found, is_cached_function
from gamesearch.jit.objects.translation.lookup import NO_FORM
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Method,
    Operand,
    Register,
    Super,
)
from gamesearch.jit.objects.translation.operators import Operators
from gamesearch.jit.objects.translation.reads import is_data
from gamesearch.jit.readers import ABSENT, attribute_of, entry_of

_PROPERTIES = (property, DynamicClassAttribute, enum.property)
WRITTEN_IN_C = (MethodDescriptorType, WrapperDescriptorType)
# What does the same as calling these methods by name.
_CALLERS: dict[str, object] = {
    **{
        f"__{each.__name__}__": each
        for each in (len, iter, next, hash, str, repr, int, float, bool, abs)
    },
    **{
        f"__{name}__": getattr(operator, name)
        for name in ("contains", "getitem", "setitem", "index", "neg")
    },
}
_PLAIN_CLASSES = (type(None), bool, int, tuple, list, dict)


class Attributes(Operators):
    def visit_Attribute(self, node: ast.Attribute) -> Operand:
        return self.attribute(self.evaluate(node.value), self.mangled(node.attr))

    def attribute(self, holder: Operand, name: str, optional: bool = False) -> Operand:
        """`holder.name`. If it is `optional` and not there, the result is `MISSING`."""
        if found := self.static_attribute(holder, name, optional):
            return found
        after, receiver = (
            (holder.after, holder.receiver) if isinstance(holder, Super) else (None, holder)
        )
        symbol = self.world.dispatcher("find" if optional else "get", name, after)
        return Register(self.call_symbol(symbol, [self.convert(receiver)]))

    def call_method(self, holder: Operand, name: str, arguments: Arguments) -> Operand:
        """Call a method of an object whose class is not known."""
        if arguments.spread:
            return self.call(self.attribute(holder, name), arguments)
        after, receiver = (
            (holder.after, holder.receiver) if isinstance(holder, Super) else (None, holder)
        )
        shape = len(arguments.positional), *(keyword for keyword, _ in arguments.keywords)
        given = [receiver, *arguments.positional, *(value for _, value in arguments.keywords)]
        symbol = self.world.dispatcher("call", name, after, shape)
        return Register(self.call_symbol(symbol, list(map(self.convert, given))))

    def static_attribute(
        self, holder: Operand, name: str, optional: bool = False
    ) -> Operand | None:
        """The attribute, unless it takes a dispatcher to find it."""
        kind = self.kind(holder)
        if self.is_runtime and issubclass(kind, Struct) and name in kind.FIELDS:
            return self.field(holder, name)
        after, holder = (
            (holder.after, holder.receiver) if isinstance(holder, Super) else (None, holder)
        )
        if not self.is_runtime and (kinds := classes.substitutes_with(name)):
            self.give_up_if(self.convert(self.is_instance(holder, kinds), bool), values.UNSUPPORTED)
        if not isinstance(holder, Known) or type(holder.value) is np.ndarray:  # It may be packed.
            return None
        value = holder.value
        is_ours = self.is_runtime and isinstance(value, type) and issubclass(value, Struct)
        if isinstance(value, ModuleType | FunctionType) and name == "__dict__":
            return self.give_up("it uses the `__dict__` of a module or a function")
        if isinstance(value, ModuleType | FunctionType) or is_ours:
            read = self.read_or_take(attribute_of, value, name)
            is_absent = read.value is ABSENT
            return self._absent(name, optional, holder) if is_absent else self.operand(read)
        if isinstance(value, type):
            return self.class_attribute(value, name, after, optional)
        info = self.world.class_info(type(value))
        if info is None:
            return self._foreign_attribute(value, name)
        found = self.world.find(info.kind, name, after)
        if not after and not is_data_descriptor(found):
            if found and type(found.value) is cached_property:
                self.world.once(self.world.fill_cached_property, value, name)
            own = self.world.own_attribute(value, name)
            if own.value is not ABSENT:
                return self.operand(own)
        return self.inherited(info, holder, name, found, optional, bool(after))

    def _foreign_attribute(self, value: object, name: str) -> Operand:
        if isinstance(value, logging.Logger) and hasattr(logging.Logger, name):
            return Known(self.world.fold(attribute_of, value, name))
        if type(value).__module__ == "numpy" and hasattr(
            value, name
        ):  # A dtype, a ufunc, an iinfo.
            return Known(getattr(value, name))
        return self.give_up(
            f"it uses `.{name}` of a {type(value).__name__}, which has no compiled form"
        )

    def _absent(self, name: str, optional: bool, holder: Operand | None = None) -> Operand:
        return (
            Known(MISSING) if optional else self.give_up(f"there is no compiled `.{name}`", holder)
        )

    def can_raise_for(self, info: ClassInfo, name: str) -> bool:
        """Whether to raise `AttributeError`. If the rules never name it, giving up will do."""
        if name.startswith(("<", "__")):  # Substitutes ask for these, and not Python.
            return False
        is_sure = info.is_users or info.kind in (*_PLAIN_CLASSES, SimpleNamespace)
        return is_sure and self.world.known_class(AttributeError) is not None

    def _lacks(self, info: ClassInfo, receiver: Operand, name: str, optional: bool) -> Operand:
        if optional or not self.can_raise_for(info, name):
            return self._absent(name, optional, receiver)
        return self.run(calls.throw, Known(AttributeError))

    def _unless_absent(self, read: Callable[[], Operand], other: Callable[[], Operand]) -> Operand:
        """`read()`, or `other()` if that raises an `AttributeError`."""
        outer, failed = self.handler, self.code.label()
        self.handler = failed
        result: Operand = self.value(read())
        self.handler, end = outer, (self.code.block, result)
        self.code.block = failed
        self.code.leave_if(self.convert(self.run(calls.is_abandoned), bool), self.failure())
        is_caught = self.convert(self.run(calls.catches, Known(AttributeError)), bool)
        self.code.leave_if(self.code.emit(f"xor i1 {is_caught}, true"), self.failure())
        self.run(calls.caught)
        result = other()
        return self.merge([end, (self.code.block, result)])

    def _own_method(self, descriptor: object, name: str) -> Method | None:
        """`__get__`, `__set__` or `__delete__` of a descriptor that is written in Python."""
        info = self.world.class_info(type(descriptor))
        found = self.world.find(info.kind, name) if info and info.is_users else None
        is_function = found and isinstance(found.value, FunctionType)
        return Method(found.value, Known(descriptor)) if found and is_function else None

    def class_attribute(self, kind: type, name: str, after: type | None, optional: bool) -> Operand:
        """An attribute of the class `kind` itself. `after` is the class that `super()` names."""
        if name == "__dict__":
            return self.give_up("it uses the `__dict__` of a class")
        if name == "__members__" and issubclass(kind, enum.Enum):
            return Known(self.world.members_of(kind)[1])
        found = self.world.find(kind, name, after)
        if after and found is None:
            return self._absent(name, optional)
        of_metaclass = None if after else self.world.find(type(kind), name)
        if not found or is_data_descriptor(of_metaclass) or type(found.value) is enum.property:
            if of_metaclass and type(of_metaclass.value) is property:
                return self.call(Known(of_metaclass.value.fget), Arguments((Known(kind),)))
            own = self.world.read(attribute_of, kind, name)
            return self._absent(name, optional) if own.value is ABSENT else self.operand(own)
        value = found.value
        if _is_class_method(value):
            return Method(value.__func__, Known(kind))
        if type(value) is staticmethod:
            return Known(value.__func__)
        if found.is_substitute and found.owner is not object:
            return Known(self.world.once(synthetic.unbound_method, found.owner, value))
        if getter := self._own_method(value, "__get__"):
            return self.call(getter, Arguments((NOTHING, Known(kind))))
        is_in_c = is_written_in_c(type(value)) and type(value) is not classmethod
        is_itself = is_in_c or type(value) is cached_property
        if hasattr(type(value), "__get__") and not is_itself:
            return self.give_up(f"there is no compiled `{kind.__name__}.{name}`")
        return self._class_value(found, name)

    def _class_value(self, found: Found, name: str) -> Operand:
        if found.is_substitute or not is_data(found.value) or is_foreign(found.owner):
            return Known(found.value)
        return self.operand(self.world.read(entry_of, found.owner, name))

    def is_instance(self, value: Operand, kinds: Any) -> Operand:
        symbol = self.world.dispatcher("test", "", kinds)
        return self.from_word(self.call_symbol(symbol, [self.convert(value)]), bool)

    def _slot(self, info: ClassInfo, receiver: Operand, name: str) -> Register:
        slots = Register(self.convert(receiver), layout.Values)
        return self.item(slots, Known(-1 - info.slots.index(name)))

    def member(self, info: ClassInfo, receiver: Operand, name: str, optional: bool) -> Operand:
        """An attribute of an object whose class is known."""
        found = self.world.find(info.kind, name)
        if name not in info.slots or is_data_descriptor(found):
            return self.inherited(info, receiver, name, found, optional)
        own, unset = self._slot(info, receiver, name), self.code.label()
        self.code.leave_if(self.is_missing(own), unset, unlikely=not found)
        ends: list[tuple[str | None, Operand]] = [(self.code.block, own)]
        self.code.block = unset
        other = self.inherited(info, receiver, name, found, optional)
        return self.merge([*ends, (self.code.block, other)])

    def inherited(
        self,
        info: ClassInfo,
        receiver: Operand,
        name: str,
        found: Found | None,
        optional: bool,
        by_super: bool = False,
    ) -> Operand:
        """An attribute that the object does not hold itself."""
        if name == "__class__" and not (found and found.owner is not object):
            return Known(info.kind)
        if name == "__dict__" and info.has_dict and not issubclass(info.kind, enum.Enum):
            self.world.reads_dicts()
            return self.call(Known(own_attributes.Attributes), Arguments((receiver,)))
        fallback = None if by_super else self.world.find(info.kind, "__getattr__")

        def otherwise() -> Operand:
            if not fallback:
                return self._lacks(info, receiver, name, optional)
            ask = partial(self.call, Known(fallback.value), Arguments((receiver, Known(name))))
            return self._unless_absent(ask, lambda: Known(MISSING)) if optional else ask()

        is_member = found and isinstance(found.value, MemberDescriptorType)
        if found is None or (is_member and not is_foreign(found.owner)):
            return otherwise()
        is_built_in = isinstance(found.value, WRITTEN_IN_C) or info.number == layout.ITERATOR
        if is_built_in and name in _CALLERS and found == self.world.find(info.kind, name):
            return Method(_CALLERS[name], receiver)
        if is_built_in and optional:
            return Method(NO_FORM, receiver)
        read = partial(self._bound_to, info, receiver, name, found)
        runs_code = not found.is_substitute and (
            type(found.value) in (*_PROPERTIES, cached_property)
            or self._own_method(found.value, "__get__")
        )
        return (
            self._unless_absent(read, otherwise) if runs_code and (fallback or optional) else read()
        )

    def _bound_to(self, info: ClassInfo, receiver: Operand, name: str, found: Found) -> Operand:
        """What the descriptor protocol makes of a class's attribute, for this receiver."""
        value = found.value
        if (
            found.is_substitute
            and found.owner in (int, float, str)
            and info.kind is not found.owner
        ):
            receiver = self.run(values.plain, receiver)
        if isinstance(value, FunctionType) or is_cached_function(value):
            return Method(value, receiver)
        if type(value) in _PROPERTIES:
            return self.call(Known(value.fget), Arguments((receiver,)))
        if _is_class_method(value):
            return Method(value.__func__, Known(info.kind))
        if type(value) is staticmethod:
            return Known(value.__func__)
        if isinstance(value, _tuplegetter):
            return self.run(iteration.item_of, receiver, Known(value.__reduce__()[1][0]))
        if type(value) is cached_property:
            made, kept = (
                self.value(self.call(Known(value.func), Arguments((receiver,)))),
                self.code.label(),
            )
            if not isinstance(receiver, Known):
                is_changeable = self.convert(self.run(memory.in_arena, receiver), bool)
                self.code.leave_if(self.code.emit(f"xor i1 {is_changeable}, true"), kept)
                self.set_slot(info, receiver, name, made)
                self.code.start(kept)
            return made
        if getter := self._own_method(value, "__get__"):
            return self.call(getter, Arguments((receiver, Known(info.kind))))
        if hasattr(type(value), "__get__") and not isinstance(value, MethodType):
            return self.give_up(f"there is no compiled `{info.kind.__name__}.{name}`")
        return self._class_value(found, name)

    def set_slot(self, info: ClassInfo, receiver: Operand, name: str, value: Operand) -> None:
        if name not in info.slots:
            self.run(objects.about_to_change, receiver)
            self.give_up(f"it gives a {info.kind.__name__} the new attribute `{name}`")
            return
        store = own_attributes.set_in_order if is_ordered(info, name) else values.set_slot
        self.run(store, receiver, Known(info.slots.index(name)), value)


def _is_class_method(member: Any) -> bool:
    """Whether it is a plain `classmethod`, and not one that wraps a property or the like."""
    return type(member) is classmethod and callable(member.__func__)


def is_ordered(info: ClassInfo, name: str) -> bool:
    """Whether the object must record when it gains this attribute, for its `__dict__`'s order."""
    return classes.ORDER in info.slots and info.is_in_dict(name)


def is_data_descriptor(found: Found | None) -> bool:
    """Whether it is a descriptor that comes before what an object holds itself."""
    if found is None or isinstance(found.value, MemberDescriptorType):
        return False
    is_replaced = found.owner in METHODS and found.owner not in (object, type)
    if is_replaced and isinstance(found.value, GetSetDescriptorType):  # A slot stands in for it.
        return False
    return hasattr(type(found.value), "__set__") or hasattr(type(found.value), "__delete__")
