"""A function's variables, and the names that it takes from outside."""

import ast
import builtins
from typing import TYPE_CHECKING, Any

from gamesearch.introspection.versions import finish_imports
from gamesearch.jit.objects.runtime import calls
from gamesearch.jit.objects.translation.emitter import Emitter
from gamesearch.jit.objects.translation.operands import (
    Kind,
    Known,
    Operand,
    Register,
    Stream,
    is_number,
)
from gamesearch.jit.objects.translation.reads import Read
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.scopes import Scope, Variable
from gamesearch.jit.readers import ABSENT, attribute_of, captured_by, global_of

if TYPE_CHECKING:
    from gamesearch.jit.objects.translation.world import ClosedWorld


class Frame(Emitter):
    def __init__(self, world: "ClosedWorld", routine: Routine) -> None:
        super().__init__(world, routine)
        self.scope = Scope(routine.node, None)
        self.assigned: set[Variable] = set()
        """The variables that are sure to have a value here."""
        self.lasting_slots: list[str] = []
        self.imports: dict[str, Read] = {}
        """The local names that one `import` statement binds, and nothing else does."""

    # What the later layers provide.

    def evaluate(self, node: ast.expr) -> Operand:
        raise NotImplementedError

    def stream(self, node: ast.expr) -> Stream:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Operand) -> None:
        raise NotImplementedError

    def test(self, node: ast.expr, yes: str, no: str) -> None:
        raise NotImplementedError

    def closure(self, node: Any, *first: Operand) -> Operand:
        raise NotImplementedError

    # Variables.

    def lasting_slot(self) -> str:
        """A slot on the stack that keeps its word across a `yield`."""
        self.lasting_slots.append(self.code.slot())
        return self.lasting_slots[-1]

    def keep(self, operand: Operand, kind: Kind = object) -> Variable:
        """A temporary variable that holds the operand."""
        variable = Variable(self.lasting_slot(), kind, is_declared=True)
        self.write(variable, operand)
        return variable

    def declare(self, name: str) -> Variable:
        is_cell = (id(self.scope.node), name) in self.world.shared_names
        kind = None if self.is_runtime and not is_cell else object
        variable = self.scope.names[name] = Variable(self.lasting_slot(), kind, is_cell)
        if is_cell:
            self.code.store(self.convert(self.run(calls.new_cell)), variable.place)
        return variable

    def read(self, variable: Variable) -> Register:
        word = self.code.load(variable.place)
        if variable.is_cell:
            word = self.convert(self.run(calls.cell_value, Register(word)))
        if not (self.is_runtime or variable.is_declared or variable in self.assigned):
            self.give_up_if(self.is_missing(Register(word)), "a variable has no value")
        assert variable.kind, f"{self.routine.symbol}:{self.line} reads before it assigns"
        return self.from_word(word, variable.kind)

    def write(self, variable: Variable, value: Operand) -> None:
        given = self.kind(value)
        variable.kind = variable.kind or given
        is_lossy = is_number(variable.kind) and given is not variable.kind
        assert variable.is_declared or not is_lossy, (
            f"{self.routine.symbol}:{self.line} mixes kinds"
        )
        if variable.is_cell:
            self.run(calls.set_cell, Register(self.code.load(variable.place)), value)
        else:
            self.code.store(self.word(value, variable.kind), variable.place)
        if not self.world.deletes(self.routine):
            self.assigned.add(variable)

    def mangled(self, name: str) -> str:
        """A name as Python spells it inside a class, where `__name` is private."""
        owner = self.routine.class_name.lstrip("_")
        is_private = owner and name.startswith("__") and not name.endswith("__")
        return f"_{owner}{name}" if is_private else name

    def look_up(self, name: str) -> Operand:
        if scope := self.scope.holder_of(name):
            found = scope.names[name]
            return found if isinstance(found, Known) else self.read(found)
        home, name = self.routine.home, self.mangled(name)
        is_captured = name in home.__code__.co_freevars and home.__closure__
        finish_imports(home.__globals__, [] if is_captured else [name])
        read = self.read_or_take(captured_by if is_captured else global_of, home, name)
        if read.value is ABSENT:
            read = self.read_or_take(attribute_of, builtins, name)
        if read.value is ABSENT:
            return self.give_up(f"the name `{name}` is not defined")
        return self.operand(read)
