"""Statements."""

import ast
import sys
from collections.abc import Callable
from dataclasses import dataclass

from gamesearch.jit.objects.runtime import calls, items, iteration, layout, memory
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, context
from gamesearch.jit.objects.translation.counting import Counting
from gamesearch.jit.objects.translation.frame import NOTHING
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Known,
    Operand,
    Pack,
    Register,
    kind_for,
)
from gamesearch.jit.objects.translation.operators import parts_of
from gamesearch.jit.objects.translation.scopes import Variable, own_nodes
from gamesearch.jit.objects.translation.source import freezes_set, is_generated

_NAMES = {ast.ClassDef: "class", ast.TryStar: "except*"}
if sys.version_info >= (3, 12):
    _NAMES[ast.TypeAlias] = "type"


@dataclass
class _Loop:
    again: str
    done: str


@dataclass
class _Finally:
    body: list[ast.stmt]
    handler: str
    handling: Variable | None


class Statements(Counting):
    enclosing: tuple[_Loop | _Finally, ...] = ()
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
        for alias in node.names:
            if not isinstance(
                self.scope.names.get(alias.asname or alias.name.partition(".")[0]), Known
            ):
                self.give_up(f"it imports {alias.name}")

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

    # Assignment.

    def visit_Assign(self, node: ast.Assign) -> None:
        match node:
            case ast.Assign(
                [target], ast.BinOp(ast.Name() | ast.Attribute() as old, ast.Add(), more)
            ):
                if ast.unparse(target) == ast.unparse(old) and self.counted(target, more):
                    return
        value = self.evaluate(node.value)
        if len(node.targets) > 1 and not isinstance(value, Known | Register):
            value = self.value(value)
        for target in node.targets:
            self.assign(target, value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if self.is_runtime and isinstance(node.target, ast.Name):
            variable = self.scope.names[node.target.id]
            assert isinstance(variable, Variable)
            annotation = eval(ast.unparse(node.annotation), self.routine.home.__globals__)
            variable.kind, variable.is_declared = kind_for(annotation), True
        if node.value:
            self.assign(node.target, self.evaluate(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        def updated(old: Operand) -> Operand:
            return self.binary(type(node.op), old, self.evaluate(node.value), in_place=True)

        if isinstance(node.op, ast.Add) and self.counted(node.target, node.value):
            return
        match node.target:
            case ast.Name(name):
                self.bind(name, updated(self.look_up(name)))
            case ast.Attribute(value, name):
                holder, name = self.evaluate(value), self.mangled(name)
                self.set_attribute(holder, name, updated(self.attribute(holder, name)))
            case ast.Subscript(value, index_node):
                container, index = self.evaluate(value), self.evaluate(index_node)
                index = self.value(index) if isinstance(index, Pack) else index
                self._put(container, index, updated(self.subscript(container, index)))

    def bind(self, name: str, value: Operand) -> None:
        scope = self.scope.holder_of(name)
        variable = scope.names[name] if scope else None
        if isinstance(variable, Variable):
            self.write(variable, value)
        else:
            self.refuse_change()

    def assign(self, target: ast.expr, value: Operand) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value)
            case ast.Attribute(holder, name):
                self.set_attribute(self.evaluate(holder), self.mangled(name), value)
            case ast.Subscript(container, index):
                self._put(self.evaluate(container), self.evaluate(index), value)
            case ast.Starred(inner):
                self.assign(inner, value)
            case ast.Tuple(targets) | ast.List(targets):
                stars = [at for at, each in enumerate(targets) if isinstance(each, ast.Starred)]
                for each, part in zip(
                    targets, self.unpacked(value, len(targets), stars), strict=True
                ):
                    self.assign(each, part)

    def unpacked(self, value: Operand, count: int, stars: list[int]) -> list[Operand]:
        parts = parts_of(value)
        if parts is not None and len(parts) == count and not stars:
            return list(parts)
        if stars:
            row = self.run(
                iteration.unpack_starred, value, Known(stars[0]), Known(count - stars[0] - 1)
            )
        else:
            row = self.run(iteration.unpack, value, Known(count))
        fact = None if stars else self.item_fact(value)
        return [
            self.described(self.run(iteration.item_of, row, Known(at)), fact) for at in range(count)
        ]

    def _put(self, container: Operand, index: Operand, value: Operand) -> None:
        if isinstance(container, Register) and issubclass(container.kind, layout.Pointer):
            self.set_item(container, index, value)
        else:
            self.run(items.put, container, index, value)

    def visit_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            match target:
                case ast.Subscript(container, index):
                    self.run(items.delete, self.evaluate(container), self.evaluate(index))
                case ast.Attribute(holder, name):
                    self.delete_attribute(self.evaluate(holder), self.mangled(name))
                case ast.Name(name):
                    self.look_up(name)
                    self.bind(name, Known(MISSING))
                case ast.Tuple(inner) | ast.List(inner):
                    self.visit_Delete(ast.Delete(inner))
                case _:
                    self.give_up(f"it uses `del {ast.unparse(target)}`")

    # Control.

    def branches(self, *branches: tuple[str, Callable[[], None]]) -> None:
        """Emit each at its label, and go on after them."""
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
            if isinstance(inner, _Finally):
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

    # Exceptions.

    def throw(self, error: Operand) -> None:
        if isinstance(error, Known) and any(error.value is each for each in layout.ERRORS):
            number = Known(layout.FIRST_ERROR + layout.ERRORS.index(error.value))
            self.set_field(
                Known(context), "error", self.item(self.field(Known(context), "classes"), number)
            )
        else:
            self.run(calls.throw, error)
        self.code.jump(self.failure())

    def visit_Raise(self, node: ast.Raise) -> None:
        if node.exc is None:
            self.throw(self.read(self.handling) if self.handling else NOTHING)
            return
        match node.exc:
            case ast.Call(ast.Name("GiveUp"), [reason, *culprit]) if self.is_runtime:
                text = self.evaluate(reason)
                assert isinstance(text, Known)
                self.give_up(text.value, *map(self.evaluate, culprit))
                return
        error = self.evaluate(node.exc)
        if isinstance(error, Known) and error.value is GiveUp:
            self.give_up("")
            return
        if isinstance(error, Known) and isinstance(error.value, type) and not self.is_runtime:
            # A stand-in's error lacks Python's message, so it must have no `args` to be read.
            if not is_generated(self.routine.home):
                error = self.call(error, Arguments())
            elif error.value not in layout.ERRORS:
                self.give_up(f"it raises {error.value.__name__}")
                return
        if node.cause:
            self.evaluate(node.cause)
        self.throw(error)

    def visit_Assert(self, node: ast.Assert) -> None:
        if __debug__:
            passed, failed = self.code.label(), self.code.label()
            self.test(node.test, passed, failed)
            self.code.block, assigned = failed, set(self.assigned)
            if node.msg:
                self.evaluate(node.msg)
            self.throw(Known(AssertionError))
            self.code.block, self.assigned = passed, assigned

    def may_be_dropped_in(self, node: ast.stmt) -> bool:
        yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes([node]))
        return yields and not self.routine.is_context

    def visit_Try(self, node: ast.Try) -> None:
        if self.may_be_dropped_in(node) and (
            node.finalbody or any(map(_catches_all, node.handlers))
        ):
            # Python would run that code when it drops the generator.
            self.give_up("it yields inside `try` with a `finally` or a bare `except`")
        elif node.finalbody:
            self._with_finally(node)
        else:
            self._with_handlers(node)

    def _with_finally(self, node: ast.Try) -> None:
        outer, enclosing, assigned = self.handler, self.enclosing, set(self.assigned)
        failed = self.handler = self.code.label()
        self.enclosing = (*enclosing, _Finally(node.finalbody, outer, self.handling))
        self._with_handlers(node)
        self.handler, self.enclosing = outer, enclosing
        after = set(self.assigned)
        with self.aside():
            self.code.start(failed)
            self.assigned = assigned
            if not self.is_runtime:
                self.code.leave_if(self.convert(self.run(calls.is_abandoned), bool), outer)
            error = self.field(Known(context), "error")
            handling, self.handling = self.handling, self.keep(error)
            self.execute(node.finalbody)
            self.handling = handling
            self.set_field(Known(context), "error", error)
            self.code.jump(outer)
        self.assigned = after
        self.execute(node.finalbody)

    def _with_handlers(self, node: ast.Try) -> None:
        if not node.handlers:
            self.execute(node.body)
            return
        outer, start, failed = self.handler, self.code.label(), self.code.label()
        self.code.jump(start)

        def attempt() -> None:
            self.handler = failed
            self.execute(node.body)
            self.handler = outer
            self.execute(node.orelse)

        self.code.block = failed
        self.code.leave_if(self.convert(self.run(calls.is_abandoned), bool), outer)
        branches = [(start, attempt)]
        for handler in node.handlers:
            label = self.code.label()
            self.code.leave_if(self._catches(handler.type) if handler.type else "true", label)
            branches.append((label, lambda handler=handler: self._handle(handler)))  # type: ignore[misc]
        self.code.jump(outer)
        self.branches(*branches)

    def _catches(self, node: ast.expr) -> str:
        kinds = self.evaluate(node)
        if not self.is_runtime:
            return self.convert(self.run(calls.catches, kinds), bool)
        classes, tests = self.field(Known(context), "classes"), []
        for kind in parts_of(kinds) or (kinds,):
            assert isinstance(kind, Known)
            tests.append(
                self.item(classes, Known(layout.FIRST_ERROR + layout.ERRORS.index(kind.value)))
            )
        return self.convert(self.run(calls.catches, Pack(tuple(tests))), bool)

    def _handle(self, handler: ast.ExceptHandler) -> None:
        outer, self.handling = self.handling, self.keep(self.run(calls.caught))
        if handler.name:
            self.bind(handler.name, self.read(self.handling))
            # The name is unbound however the block is left.
            name = ast.Name(handler.name, ast.Store())
            unbind = ast.copy_location(ast.Assign([name], ast.Constant(MISSING)), handler)
            self._with_finally(ast.Try(handler.body, [], [], [ast.fix_missing_locations(unbind)]))
        else:
            self.execute(handler.body)
        self.handling = outer


def _catches_all(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or ast.unparse(handler.type) in ("BaseException", "GeneratorExit")
