"""The `with` statement, as the `try` statement that it stands for."""

import ast
import contextlib
from collections.abc import Callable

from gamesearch.jit.objects.runtime import values
from gamesearch.jit.objects.translation.lookup import NO_FORM
from gamesearch.jit.objects.translation.operands import NOTHING, Arguments, Known, Operand
from gamesearch.jit.objects.translation.patterns import Patterns

# These do nothing when Python drops a generator that is inside them.
_IDLE = (contextlib.suppress, contextlib.nullcontext)


class Step(ast.stmt):
    """A statement that has no syntax."""

    emit: Callable[[], object]


class Contexts(Patterns):
    def visit_Step(self, node: Step) -> None:
        node.emit()

    def _step(self, emit: Callable[[], object]) -> Step:
        step = Step()
        step.lineno, step.emit = self.line, emit
        return step

    def _when(self, condition: Operand, yes: Callable[[], None], no: Callable[[], None]) -> None:
        labels = self.code.label(), self.code.label()
        self.branch_on(condition, *labels)
        self.branches(*zip(labels, (yes, no), strict=True))

    def _require_class(self, manager: Operand, kinds: object, reason: str) -> None:
        is_one = self.convert(self.is_instance(manager, kinds), bool)
        self.give_up_if(self.code.emit(f"xor i1 {is_one}, true"), reason)

    def visit_With(self, node: ast.With) -> None:
        self._enter(node, node.items)

    def _enter(self, node: ast.With, items: list[ast.withitem]) -> None:
        if not items:
            self.execute(node.body)
            return
        manager, is_clean = self.keep(self.evaluate(items[0].context_expr)), self.keep(Known(True))
        reason = "it uses `with` on a value that has no compiled form"
        self._require_class(self.read(manager), contextlib.AbstractContextManager, reason)
        if self.may_be_dropped_in(node):
            self._require_class(self.read(manager), _IDLE, "it yields inside `with`")
        entered = self.call_method(self.read(manager), "__enter__", Arguments())

        def leave(*error: Operand) -> Operand:
            return self.call_method(self.read(manager), "__exit__", Arguments(error))

        def body() -> None:
            if items[0].optional_vars:
                self.assign(items[0].optional_vars, entered)
            self._enter(node, items[1:])

        def handle() -> None:
            assert self.handling
            error = self.read(self.handling)
            self.write(is_clean, Known(False))
            is_settled = leave(self.value(self.run(values.class_of, error)), error, Known(NO_FORM))
            self._when(is_settled, _nothing, lambda: self.throw(error))

        def leave_cleanly() -> None:
            leave(NOTHING, NOTHING, NOTHING)

        handler = ast.ExceptHandler(None, None, [self._step(handle)])
        last = self._step(lambda: self._when(self.read(is_clean), leave_cleanly, _nothing))
        self._with_finally(ast.Try([self._step(body)], [handler], [], [last]))

    def throw_if_given(self, error: Operand) -> None:
        """Where a context's generator goes on, raise what the body of the `with` raised."""
        has_none = self.code.label()
        self.code.leave_if(self.is_missing(error), has_none)
        self.throw(error)
        self.code.block = has_none


def _nothing() -> None:
    pass
