"""`raise`, `assert` and `try`."""

import ast

from gamesearch.jit.objects.runtime import calls, layout
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, context
from gamesearch.jit.objects.translation.comparisons import parts_of
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Operand,
    Pack,
)
from gamesearch.jit.objects.translation.scopes import own_nodes
from gamesearch.jit.objects.translation.source import is_generated
from gamesearch.jit.objects.translation.statements import Finally, Statements


class Exceptions(Statements):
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
            # A synthetic function's error lacks Python's message, so it gets no `args` to read.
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
        self.enclosing = (*enclosing, Finally(node.finalbody, outer, self.handling))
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
