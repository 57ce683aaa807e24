"""Simple statements, `if` and loops."""

import ast
import sys
from collections.abc import Callable
from dataclasses import dataclass

from gamesearch.jit.objects.runtime import memory
from gamesearch.jit.objects.translation.assignments import Assignments
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Operand,
)
from gamesearch.jit.objects.translation.scopes import Variable, bound_names
from gamesearch.jit.objects.translation.source import freezes_set

_NAMES = {ast.ClassDef: "class", ast.TryStar: "except*"}
if sys.version_info >= (3, 12):
    _NAMES[ast.TypeAlias] = "type"


@dataclass
class _Loop:
    """The labels that `continue` and `break` jump to."""

    again: str
    done: str


@dataclass
class Finally:
    """A `finally` block that a jump out of its `try` must run first."""

    body: list[ast.stmt]
    handler: str
    handling: Variable | None


class Statements(Assignments):
    enclosing: tuple[_Loop | Finally, ...] = ()
    handling: Variable | None = None
    """The exception that a bare `raise` raises again."""

    def finish(self, word: str) -> None:
        """Return from the function."""
        raise NotImplementedError

    def give(self, item: Operand) -> None:
        """Yield an item."""
        raise NotImplementedError

    def execute(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            if self.code.block is None:
                return
            self.line = node.lineno
            visit = getattr(self, f"visit_{type(node).__name__}", None)
            if visit:
                visit(node)
            else:
                self.give_up(f"it uses `{_NAMES.get(type(node), 'async')}`")

    def visit_Pass(self, node: ast.stmt) -> None:
        pass

    visit_Global = visit_Nonlocal = visit_Pass

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias, name in zip(node.names, bound_names(node.names), strict=True):
            if name not in self.imports:
                self.give_up(f"it imports {alias.name}")
            elif not self.imports[name].is_folded:
                self.bind(name, self.operand(self.imports[name]))

    visit_ImportFrom = visit_Import

    def visit_Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Yield(value):
                self.give(self.evaluate(value) if value else NOTHING)
            case ast.YieldFrom(source):
                read = self.stream if freezes_set("YieldFrom") else self.argument_stream
                read(source).each(self.give)
            case value:
                self.evaluate(value)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        decorators = [self.evaluate(each) for each in node.decorator_list]
        function = self.closure(node)
        for decorator in reversed(decorators):
            function = self.call(decorator, Arguments((function,)))
        self.bind(node.name, function)

    # Control.

    def branches(self, *branches: tuple[str, Callable[[], None]]) -> None:
        """Emit each branch at its label, and go on after them."""
        joined, before, results = self.code.label(), self.assigned, []
        for self.code.block, emit in branches:
            self.assigned = set(before)
            emit()
            if self.code.block:
                results.append(self.assigned)
                self.code.jump(joined)
        self.assigned = set.intersection(*results) if results else before
        self.code.block = joined if results else None

    def visit_If(self, node: ast.If) -> None:
        if isinstance(node.test, ast.Name | ast.Attribute):
            flag = self.evaluate(node.test)
            if isinstance(flag, Known) and isinstance(flag.value, int | None):
                # The other branch may well be for debugging, and need not be translated.
                self.execute(node.body if flag.value else node.orelse)
                return
            yes, no = self.code.label(), self.code.label()
            self.branch_on(flag, yes, no)
        else:
            yes, no = self.code.label(), self.code.label()
            self.test(node.test, yes, no)
        self.branches(
            (yes, lambda: self.execute(node.body)), (no, lambda: self.execute(node.orelse))
        )

    def _loop_body(self, body: list[ast.stmt], done: str) -> None:
        outer, loop = self.enclosing, _Loop(self.code.label(), done)
        self.enclosing = (*outer, loop)
        self.execute(body)
        self.enclosing = outer
        self.code.start(loop.again)

    def _after_loop(self, orelse: list[ast.stmt], done: str, assigned: set[Variable]) -> None:
        self.assigned = set(assigned)
        self.execute(orelse)
        self.code.start(done)
        self.assigned = assigned

    def visit_While(self, node: ast.While) -> None:
        head, body, orelse, done = (self.code.label() for _ in range(4))
        self.code.start(head)
        self.test(node.test, body, orelse)
        self.code.block, assigned = body, set(self.assigned)
        self._loop_body(node.body, done)
        if not self.is_runtime or self.routine.is_generator:
            self.run(memory.loop_again)
        self.code.jump(head)
        self.code.block = orelse
        self._after_loop(node.orelse, done, assigned)

    def visit_For(self, node: ast.For) -> None:
        stream, done = self.stream(node.iter), self.code.label()
        assigned = set(self.assigned)

        def body(item: Operand) -> None:
            self.line = node.lineno
            self.assign(node.target, item)
            self._loop_body(node.body, done)

        stream.each(body)
        self._after_loop(node.orelse, done, assigned)

    def _unwind(self, to_loop: bool) -> _Loop | None:
        """Run the `finally` blocks on the way out of the loop, or of the function."""
        state, found = (self.enclosing, self.handler, self.handling), None
        while self.enclosing and not found:
            self.enclosing, inner = self.enclosing[:-1], self.enclosing[-1]
            if isinstance(inner, Finally):
                self.handler, self.handling = inner.handler, inner.handling
                self.execute(inner.body)
            elif to_loop:
                found = inner
        self.enclosing, self.handler, self.handling = state
        return found

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        loop = self._unwind(to_loop=True)
        assert loop
        self.code.jump(loop.done if isinstance(node, ast.Break) else loop.again)

    visit_Continue = visit_Break

    def visit_Return(self, node: ast.Return) -> None:
        value = self.evaluate(node.value) if node.value else NOTHING
        word = self.word(value, self.routine.kind_of("return"))
        if self.routine.is_inline:
            self.routine.odds = getattr(value, "odds", 0)
        self._unwind(to_loop=False)
        self.finish(word)
