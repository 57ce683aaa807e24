"""Setting and deleting attributes."""

from typing import Any

from gamesearch.jit.objects.library import own_attributes
from gamesearch.jit.objects.runtime import values
from gamesearch.jit.objects.runtime.layout import Struct
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.attributes import (
    WRITTEN_IN_C,
    Attributes,
    is_data_descriptor,
    is_ordered,
)
from gamesearch.jit.objects.translation.classes import ClassInfo, Found
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Operand,
)


class AttributeStores(Attributes):
    def set_attribute(
        self, holder: Operand, name: str, value: Operand, plainly: bool = False
    ) -> None:
        """`holder.name = value`. `plainly` passes over the class's own `__setattr__`."""
        kind = self.kind(holder)
        if self.is_runtime and issubclass(kind, Struct) and name in kind.FIELDS:
            self.set_field(holder, name, value)
        elif isinstance(holder, Known):
            self.refuse_change()
        else:
            symbol = self.world.dispatcher("put" if plainly else "set", name)
            self.call_symbol(symbol, [self.convert(holder), self.convert(value)])

    def delete_attribute(self, holder: Operand, name: str) -> None:
        if isinstance(holder, Known):
            self.refuse_change()
        else:
            self.call_symbol(self.world.dispatcher("delete", name), [self.convert(holder)])

    def own_hook(self, info: ClassInfo, name: str) -> Found | None:
        """`__setattr__` or `__delattr__`, unless it is the one that all objects have."""
        found = self.world.find(info.kind, name)
        is_usual = found and isinstance(found.value, WRITTEN_IN_C) and found.value.__name__ == name
        return None if not found or is_usual or found.is_substitute else found

    def set_member(
        self, info: ClassInfo, receiver: Operand, name: str, value: Operand, plainly: bool
    ) -> Operand:
        """Set an attribute of an object whose class is known."""
        found = self.world.find(info.kind, name)
        if not plainly and (hook := self.own_hook(info, "__setattr__")):
            self.call(Known(hook.value), Arguments((receiver, Known(name), value)))
        elif name == "__dict__" and info.has_dict:
            self.world.reads_dicts()
            self.run(own_attributes.replace, receiver, value)
        elif found and is_data_descriptor(found):
            self._by_descriptor(info, name, found.value, receiver, value)
        else:
            self.set_slot(info, receiver, name, value)
        return NOTHING

    def _by_descriptor(self, info: ClassInfo, name: str, descriptor: Any, *given: Operand) -> None:
        """Set an attribute, or delete it if no value is given."""
        is_setting = len(given) == 2
        if type(descriptor) is property:
            function = descriptor.fset if is_setting else descriptor.fdel
            if function:
                self.call(Known(function), Arguments(given))
            else:
                self._lacks(info, given[0], name, False)
        elif method := self._own_method(descriptor, "__set__" if is_setting else "__delete__"):
            self.call(method, Arguments(given))
        else:
            self.give_up(f"`{info.kind.__name__}.{name}` cannot be changed once compiled")

    def delete_member(self, info: ClassInfo, receiver: Operand, name: str) -> Operand:
        found = self.world.find(info.kind, name)
        if hook := self.own_hook(info, "__delattr__"):
            self.call(Known(hook.value), Arguments((receiver, Known(name))))
        elif found and is_data_descriptor(found):
            self._by_descriptor(info, name, found.value, receiver)
        elif name in info.slots:
            with self.aside() as unset:
                self._lacks(info, receiver, name, False)
                self.give_up("")
            self.code.leave_if(self.is_missing(self._slot(info, receiver, name)), unset)
            slot = Known(info.slots.index(name))
            if is_ordered(info, name):
                self.run(own_attributes.remove, receiver, slot)
            else:
                self.run(values.set_slot, receiver, slot, Known(MISSING))
        else:
            self._lacks(info, receiver, name, False)
        return NOTHING
