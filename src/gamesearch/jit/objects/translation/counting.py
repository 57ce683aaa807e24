"""Statements that only add to a counter. `counters.py` says why those may compile."""

import ast

from gamesearch.jit import readers
from gamesearch.jit.objects.translation import counters
from gamesearch.jit.objects.translation.call_sites import CallSites
from gamesearch.jit.objects.translation.operands import Known


class Counting(CallSites):
    def counted(self, target: ast.expr, amount: ast.expr) -> bool:
        """Emit `target += amount` if the target is a counter, and otherwise nothing."""
        counter = None if self.is_runtime else self._counter_at(target)
        if counter:
            symbol = self.world.dispatcher("count", counter.name, counter)
            self.call_symbol(symbol, [self.convert(self.evaluate(amount))])
        return counter is not None

    def _counter_at(self, target: ast.expr) -> counters.CounterVariable | None:
        home = self.routine.home
        match target:
            case ast.Name(name) if not self.scope.holder_of(name):
                is_captured = self.mangled(name) in home.__code__.co_freevars
                return self._of(
                    readers.captured_by if is_captured else readers.global_of, home, name
                )
            case ast.Attribute(path, name) if holder := self._constant_at(path):
                return self._of(readers.attribute_of, holder.value, name)
        return None

    def _constant_at(self, node: ast.expr) -> Known | None:
        """What a dotted name refers to, if that is a constant. The code it emits is never run."""
        if not all(
            isinstance(each, ast.Name | ast.Attribute | ast.Load) for each in ast.walk(node)
        ):
            return None
        with self.aside() as start:
            found = self.evaluate(node)
            is_fixed = self.code.block == start and not self.code.has_instructions(start)
            if self.code.block:
                self.code.end("unreachable")
        return found if is_fixed and isinstance(found, Known) else None

    def _of(
        self, reader: counters.Reader, holder: object, name: str
    ) -> counters.CounterVariable | None:
        name = self.mangled(name)
        if not self.world.fold(counters.can_count, holder, reader, name):
            return None
        return self.world.once(counters.CounterVariable, reader, holder, name)
