"""Reading and setting attributes. For an object of unknown class, that is a call of a dispatcher."""

import ast
import enum
from collections import _tuplegetter  # type: ignore[attr-defined]
from functools import cached_property, partial
from types import (
    DynamicClassAttribute,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

from gamesearch.jit.objects.library import objects
from gamesearch.jit.objects.runtime import iteration, layout, values
from gamesearch.jit.objects.runtime.layout import Struct
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation import stand_ins
from gamesearch.jit.objects.translation.classes import ClassInfo, Found, is_cached_function
from gamesearch.jit.objects.translation.frame import ABSENT, NOTHING
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Known,
    Method,
    Operand,
    Register,
    Super,
)
from gamesearch.jit.objects.translation.operators import Operators

_PLAIN_DESCRIPTORS = (property, DynamicClassAttribute)


class Attributes(Operators):
    def visit_Attribute(self, node: ast.Attribute) -> Operand:
        return self.attribute(self.evaluate(node.value), self.mangled(node.attr))

    def attribute(self, holder: Operand, name: str, optional: bool = False) -> Operand:
        """If it is `optional`, one that is not there is `MISSING`."""
        if found := self.static_attribute(holder, name, optional):
            return found
        after, receiver = (
            (holder.after, holder.receiver) if isinstance(holder, Super) else (None, holder)
        )
        symbol = self.world.dispatcher("find" if optional else "get", name, after)
        return Register(self.call_symbol(symbol, [self.convert(receiver)]))

    def call_method(self, holder: Operand, name: str, arguments: Arguments) -> Operand:
        """For a holder whose class is not known."""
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
        if not isinstance(holder, Known):
            return None
        value = holder.value
        is_ours = self.is_runtime and isinstance(value, type) and issubclass(value, Struct)
        if isinstance(value, ModuleType | FunctionType) or is_ours:
            read = partial(getattr, value, name, ABSENT)
            found = read() if self.is_runtime else self.world.watch(read)
            return self._absent(name, optional, holder) if found is ABSENT else Known(found)
        if isinstance(value, type):
            return self.class_attribute(value, name, after, optional)
        info = self.world.class_info(type(value))
        if info is None:
            return self._foreign_attribute(value, name)
        found = self.world.find(info.kind, name, after)
        if not after and not (found and isinstance(found.value, _PLAIN_DESCRIPTORS)):
            own = self.world.own_attribute(value, name)
            if own is not ABSENT:
                return Known(own)
        return self.inherited(info, holder, name, found, optional)

    def _foreign_attribute(self, value: object, name: str) -> Operand:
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

    def class_attribute(self, kind: type, name: str, after: type | None, optional: bool) -> Operand:
        if name == "__members__" and issubclass(kind, enum.Enum):
            return Known(self.world.members_of(kind)[1])
        found = self.world.find(kind, name, after)
        if found is None or isinstance(found.value, DynamicClassAttribute):
            own = self.world.once(_class_attribute, self.world, kind, name)
            return self._absent(name, optional) if own is ABSENT else Known(own)
        if isinstance(found.value, classmethod):
            return Method(found.value.__func__, Known(kind))
        if isinstance(found.value, staticmethod):
            return Known(found.value.__func__)
        if found.is_stand_in and found.owner is not object:
            return Known(self.world.once(stand_ins.unbound_method, found.owner, found.value))
        return Known(found.value)

    def member(self, info: ClassInfo, receiver: Operand, name: str, optional: bool) -> Operand:
        """An attribute of an object whose class is known."""
        found = self.world.find(info.kind, name)
        if name not in info.slots or (found and isinstance(found.value, _PLAIN_DESCRIPTORS)):
            return self.inherited(info, receiver, name, found, optional)
        slots = Register(self.convert(receiver), layout.Values)
        own, unset = self.item(slots, Known(-1 - info.slots.index(name))), self.code.label()
        self.code.leave_if(self.is_missing(own), unset, unlikely=not found)
        ends: list[tuple[str | None, Operand]] = [(self.code.block, own)]
        self.code.block = unset
        other = self.inherited(info, receiver, name, found, optional)
        return self.merge([*ends, (self.code.block, other)])

    def inherited(
        self, info: ClassInfo, receiver: Operand, name: str, found: Found | None, optional: bool
    ) -> Operand:
        """An attribute that the object does not hold itself."""
        if name == "__class__":
            return Known(info.kind)
        if name == "__dict__" and info.has_dict:
            return self.call(Known(vars), Arguments((receiver,)))
        if found is None or isinstance(found.value, MemberDescriptorType):
            if fallback := self.world.find(info.kind, "__getattr__"):
                return self.call(Known(fallback.value), Arguments((receiver, Known(name))))
            return self._absent(name, optional, receiver)
        value = found.value
        if found.is_stand_in and found.owner in (int, float, str) and info.kind is not found.owner:
            receiver = self.run(values.plain, receiver)
        if isinstance(value, FunctionType) or is_cached_function(value):
            return Method(value, receiver)
        if isinstance(value, _PLAIN_DESCRIPTORS):
            return self.call(Known(value.fget), Arguments((receiver,)))
        if isinstance(value, classmethod):
            return Method(value.__func__, Known(info.kind))
        if isinstance(value, staticmethod):
            return Known(value.__func__)
        if isinstance(value, _tuplegetter):
            return self.run(iteration.item_of, receiver, Known(value.__reduce__()[1][0]))
        if isinstance(value, cached_property):
            made = self.value(self.call(Known(value.func), Arguments((receiver,))))
            if not isinstance(receiver, Known):
                self.set_slot(info, receiver, name, made)
            return made
        if hasattr(type(value), "__get__") and not isinstance(value, MethodType):
            return self.give_up(f"there is no compiled `{info.kind.__name__}.{name}`")
        return Known(value)

    def set_attribute(
        self, holder: Operand, name: str, value: Operand, plainly: bool = False
    ) -> None:
        """`plainly` passes over the class's own `__setattr__`."""
        kind = self.kind(holder)
        if self.is_runtime and issubclass(kind, Struct) and name in kind.FIELDS:
            self.set_field(holder, name, value)
        elif isinstance(holder, Known):
            self.refuse_change()
        else:
            symbol = self.world.dispatcher("put" if plainly else "set", name)
            self.call_symbol(symbol, [self.convert(holder), self.convert(value)])

    def set_member(
        self, info: ClassInfo, receiver: Operand, name: str, value: Operand, plainly: bool
    ) -> Operand:
        setter, found = self.world.find(info.kind, "__setattr__"), self.world.find(info.kind, name)
        if (
            setter
            and isinstance(setter.value, FunctionType)
            and not (plainly or setter.is_stand_in)
        ):
            self.call(Known(setter.value), Arguments((receiver, Known(name), value)))
        elif found and isinstance(found.value, property):
            self.call(Known(found.value.fset), Arguments((receiver, value)))
        elif name == "__dict__":
            self.run(objects.replace_attributes, receiver, value)
        elif found and name not in info.slots and _has_own_setter(found.value):
            self.give_up(f"`{info.kind.__name__}.{name}` cannot be set once compiled")
        else:
            self.set_slot(info, receiver, name, value)
        return NOTHING

    def set_slot(self, info: ClassInfo, receiver: Operand, name: str, value: Operand) -> None:
        if name in info.slots:
            self.run(values.set_slot, receiver, Known(info.slots.index(name)), value)
        else:
            self.give_up(f"it gives a {info.kind.__name__} the new attribute `{name}`")


def _class_attribute(world: Any, kind: type, name: str) -> Any:
    """Each reading may make a new object, such as a bound method, and the world must close."""
    return world.watch(partial(getattr, kind, name, ABSENT))


def _has_own_setter(value: Any) -> bool:
    return hasattr(type(value), "__set__") and not isinstance(value, MemberDescriptorType)
