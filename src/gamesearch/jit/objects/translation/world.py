"""All that one program reaches: its functions, and through them its classes and constants."""

import enum
import re
from collections.abc import Container
from types import FunctionType
from typing import Any, cast

from gamesearch.jit import readers
from gamesearch.jit.objects import library
from gamesearch.jit.objects.runtime import layout
from gamesearch.jit.objects.translation import classes
from gamesearch.jit.objects.translation.classes import ClassInfo
from gamesearch.jit.objects.translation.dispatch import Dispatcher, DispatcherWriter
from gamesearch.jit.objects.translation.functions import SharedName, Translator
from gamesearch.jit.objects.translation.packages import Package, load_packages
from gamesearch.jit.objects.translation.routine_table import RoutineTable
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.specials import special_method

_TEXT = (layout.STR, layout.REPR, layout.FORMAT)


class ClosedWorld(RoutineTable):
    """The context of one translation. Every part of the translator is handed it as `world`."""

    def __init__(
        self, package: Package | None = None, folds_data: bool = True, own: Container[object] = ()
    ) -> None:
        """To compile code for all games, give its `package`, and the functions to define."""
        load_packages()
        super().__init__(package, folds_data, own)
        self.shared_names: set[tuple[int, str]] = set()
        """The variables that closures share, by the `id` of their scope's node."""
        self.functions: dict[int, tuple[object, Routine]] = {}
        """Each constant that can be called, and its code, by `id`."""
        self.found_first: set[str] = set()
        """The names that are not always methods. A call looks these up before its arguments."""
        self.found_last: dict[str, dict[Routine, None]] = {}
        """For each other name, the routines that look it up only after the arguments."""
        self.adapters: dict[Routine, str] = {}
        """The symbol by which the runtime calls each routine that is used as a value."""
        self._dispatchers: dict[Dispatcher, str] = {}

    def _translate(self, routine: Routine) -> bool:
        is_exported = routine.captured is None and routine.home in self._own
        while True:
            translator = Translator(self, routine)
            try:
                translator.translate("" if is_exported else "internal")
            except SharedName:
                continue
            return translator.can_fail

    def blank_translator(self) -> Translator:
        """A translator for code that has no source, such as a dispatcher."""
        return Translator(self, self.outline(cast("FunctionType", library.no_source)))

    def adapter(self, routine: Routine) -> str:
        """The symbol of a function that calls the routine with arguments from a tuple."""
        if routine not in self.adapters:
            symbol = self.adapters[routine] = f'@"entry-{len(self.adapters)}"'
            self.blank_translator().adapt(routine, symbol)
        return self.adapters[routine]

    def _parts_of_code(self, value: Any) -> list[object]:
        if isinstance(value, type) and self.class_info(value):
            return []
        function = self.plain_function(value)
        if function is None:
            self.no_compiled_form(value)
            return []
        routine = self.routine(function)
        self.functions[id(value)] = value, routine
        self.adapter(routine)
        if routine.is_runtime:
            return [routine.signature, *readers.defaults_of(function).values()]
        names = readers.defaults_of(function)
        return [
            routine.signature,
            *(self.read(readers.default_of, function, n).value for n in names),
        ]

    def dispatcher(
        self, job: str, name: str, kind: object = None, shape: tuple[Any, ...] = ()
    ) -> str:
        """The symbol of a dispatcher. It is written when the world is closed."""
        assert not self.package, f"shared code asks for `.{name}`"
        dispatcher = Dispatcher(job, name, kind, shape)
        return self._dispatchers.setdefault(dispatcher, f'@"{job}-{len(self._dispatchers)}"')

    def may_read(self, name: str) -> bool:
        """Whether the rules might see a variable or an attribute of this name."""
        return (
            self._reads_dicts
            or any(read.arguments[:1] == (name,) for read in self.reads)
            or any(
                re.fullmatch(each.name, name) if each.job == "named" else each.name == name
                for each in self._dispatchers
                if each.job != "count"
            )
        )

    # Closing the world.

    def close(self) -> None:
        """Translate until nothing new is reached: a fixed point."""
        before = None
        while before != self._extent():
            before = self._extent()
            self._write_what_is_new()
            if self.package:
                continue
            for info in list(self.classes_in_use()):
                self._fill_specials(info)
            self._add_slots_for_assignments()
            for name in [name for name in self.found_last if not self._is_only_a_method(name)]:
                self.found_first.add(name)
                self._waiting += self.found_last.pop(name)
            # The classes may have grown since each was written.
            for dispatcher, symbol in list(self._dispatchers.items()):
                DispatcherWriter(self.blank_translator(), dispatcher).write(symbol)
        for info in self.classes:
            self.once(self.ancestors_of, info)
        self.fold_what_classes_lack()

    def _write_what_is_new(self) -> None:
        written = self.module.definitions
        while True:
            while self._waiting:
                self._translate(self._waiting.popleft())
            new = [each for each in self._dispatchers.items() if each[1] not in written]
            if not new:
                return
            for dispatcher, symbol in new:
                DispatcherWriter(self.blank_translator(), dispatcher).write(symbol)

    def _extent(self) -> object:
        """A summary that changes whenever the program grows."""
        slots = sum(len(info.slots) for info in self.classes)
        flags = self._classes_escape, self._makes_text, self._reads_dicts
        code = len(self._routines), len(self._dispatchers), len(self._waiting)
        data = len(self.classes), len(self.objects), len(self.reads), self.uses_arrays
        return slots, flags, code, data

    def _is_only_a_method(self, name: str) -> bool:
        for info in self.classes:
            if info.is_users or info.has_dict:
                found = self.find(info.kind, name) or self.find(info.kind, "__getattr__")
                is_computed = found and not (self.find(info.kind, name) and _is_method(found.value))
                if is_computed or name in info.slots:
                    return False
        return True

    def _add_slots_for_assignments(self) -> None:
        """An attribute that is set only from outside its class gets a slot in every class."""
        for info in self.classes if self._reads_dicts else ():
            if info.has_dict:
                info.add_slot(classes.ORDER)
        for job, name, _, _ in self._dispatchers:
            for info in self.classes if job in ("set", "put") else ():
                # An object may hide its class's default with a value of its own.
                default = info.has_dict and name not in info.slots and self.find(info.kind, name)
                is_plain = default and not hasattr(type(default.value), "__get__")
                if is_plain and not issubclass(info.kind, enum.Enum):
                    info.slots.append(name)
            if job in ("set", "put") and not any(
                name in info.slots or hasattr(info.kind, name) for info in self.classes
            ):
                for info in self.classes:
                    if info.has_dict:
                        info.slots.append(name)

    def _fill_specials(self, info: ClassInfo) -> None:
        for number in range(len(layout.SPECIALS)):
            if number not in info.specials and (number != layout.NEW or self.may_be_a_value(info)):
                is_wanted = self._makes_text or number not in _TEXT
                method = special_method(self, info, number) if is_wanted else readers.ABSENT
                if method is not readers.ABSENT:
                    info.specials[number] = method
                    self._meet(method, self.objects)
        if issubclass(info.kind, enum.Enum):
            self._meet(self.members_of(info.kind), self.objects)


def _is_method(member: object) -> bool:
    return callable(member) or isinstance(member, classmethod)
