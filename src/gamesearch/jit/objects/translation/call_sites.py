"""Call expressions: method calls, and the built-in functions that consume a stream."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gamesearch.jit.objects.library import iterables, numbers
from gamesearch.jit.objects.runtime import (
    calls,
    dicts,
    iteration,
    layout,
    sequences,
    sets,
)
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.comparisons import is_plain
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Arguments,
    Known,
    Operand,
    Pack,
    Register,
    Stream,
)
from gamesearch.jit.objects.translation.streams import Streams

# The functions that a stream is fused into: how many arguments they may have, and which keywords.
_CONSUMERS: dict[object, tuple[int, tuple[str, ...]]] = {
    **dict.fromkeys((list, tuple, set, frozenset, dict, any, all), (1, ())),
    **dict.fromkeys((min, max), (1, ("default",))),
    sorted: (1, ("key", "reverse")),
    sum: (2, ()),
}


class CallSites(Streams):
    def visit_Call(self, node: ast.Call) -> Operand:
        result = self._call_or_stream(node, fusing=False)
        assert not isinstance(result, Stream)
        return result

    def _call_or_stream(self, node: ast.Call, fusing: bool) -> Operand | Stream:
        match node:
            case ast.Call(
                ast.Attribute(ast.Call(ast.Name("bin") as inner, [number], []), "count"),
                [ast.Constant("1")],
                [],
            ) if self._is_builtin(inner) and not isinstance(number, ast.Starred):
                return self.run(numbers.ones_in_binary, self.evaluate(number))
        if isinstance(node.func, ast.Attribute):
            name = self.mangled(node.func.attr)
            holder = (self._only_looked_up if name == "get" else self.evaluate)(node.func.value)
            if is_plain(holder) and name == "join" and self._has_fusable_argument(node):
                listed = self._listed(self.stream(node.args[0]))
                return self.call_method(holder, name, self.arguments(node, listed))
            callee = self.static_attribute(holder, name)
            if callee is None and self._must_find_first(name, node):
                callee = self.value(self.attribute(holder, name))
            if callee is None:
                with self._after_finding(holder, name, node):
                    arguments = self.arguments(node)
                return self.call_method(holder, name, arguments)
        else:
            callee = self.evaluate(node.func)
        function = callee.value if isinstance(callee, Known) else None
        if fusing and (stream := self._fused(function, node)):
            return stream
        if any(function is each for each in _CONSUMERS) and self._has_fusable_argument(node):
            most, keywords = _CONSUMERS[function]
            if len(node.args) <= most and all(each.arg in keywords for each in node.keywords):
                stream = self.stream(node.args[0])
                return self._consumed(function, stream, self.arguments(node, NOTHING))
        if function is getattr and len(node.args) > 1:
            arguments = self.arguments(node)
            self.name_pattern = _pattern_of(node.args[1])
            return self.call(callee, arguments)
        return self.call(callee, self.arguments(node))

    def _must_find_first(self, name: str, node: ast.Call) -> bool:
        """Whether to look a method up before its arguments, as Python does.

        It is quicker to look it up as it is called, which is safe if they cannot change the
        attribute.
        """
        if self.is_runtime or not _runs_code(node):
            return False
        if name not in self.world.found_first:
            self.world.found_last.setdefault(name, {})[self.routine] = None
        return name in self.world.found_first

    @contextmanager
    def _after_finding(self, holder: Operand, name: str, node: ast.Call) -> Iterator[None]:
        """Python finds a method before its arguments, so their errors count only if it exists."""
        outer = self.handler
        if _runs_code(node) and isinstance(holder, Register) and not self.is_runtime:
            with self.aside() as label:
                self.code.leave_if(self.convert(self.run(calls.is_abandoned), bool), outer)
                symbol = self.world.dispatcher("test", name)
                is_there = self.from_word(self.call_symbol(symbol, [self.convert(holder)]), bool)
                self.code.leave_if(is_there.name, outer)
                self.give_up(f"there is no compiled `.{name}`", holder)
            self.handler = label
        yield
        self.handler = outer

    def _has_fusable_argument(self, node: ast.Call) -> bool:
        match node.args:
            case [
                ast.GeneratorExp() | ast.Call(ast.Name("range" | "zip" | "enumerate" | "map")),
                *rest,
            ]:
                first = node.args[0]
                is_spread = any(
                    isinstance(each, ast.Starred) for each in (*rest, *getattr(first, "args", ()))
                )
                is_builtin = not isinstance(first, ast.Call) or self._is_builtin(first.func)
                return is_builtin and not is_spread
        return False

    def _consumed(self, function: Any, stream: Stream, arguments: Arguments) -> Operand:
        """Fuse `sum`, `any` or the like into a stream's loop.

        Each item is dealt with before the next is made, since either step may raise an error.
        """
        if function in (any, all):
            return self._quantified(stream, function is any)
        if function in (min, max):
            default = dict(arguments.keywords).get("default", Known(MISSING))
            pick = iterables.least_so_far if function is min else iterables.greatest_so_far
            return self.run(iterables.found, self._reduced(stream, pick, Known(MISSING)), default)
        if function is sum:
            start = self.run(numbers.start_sum, *arguments.positional[1:])
            return self.run(numbers.end_sum, self._reduced(stream, numbers.add_to_sum, start))
        if function is dict:
            table = self.value(self.run(dicts.empty))
            stream.each(lambda item: self.run(dicts.set_item, table, *self._pair(item)))
            return table
        if function in (set, frozenset):
            kind = Known(layout.SET if function is set else layout.FROZENSET)
            members = self.value(self.run(sets.empty, kind))
            stream.each(lambda item: self.run(sets.add, members, item))
            return members
        listed = self._listed(stream)
        if function is sorted:
            return self.call(Known(sorted), Arguments((listed,), arguments.keywords))
        return listed if function is list else self.run(sequences.frozen, listed)

    def _reduced(self, stream: Stream, step: Callable[..., Any], start: Operand) -> Operand:
        kept = self.keep(start)
        stream.each(lambda item: self.write(kept, self.run(step, self.read(kept), item)))
        return self.read(kept)

    def _pair(self, item: Operand) -> tuple[Operand, ...]:
        if isinstance(item, Pack) and len(item.items) == 2:
            return item.items
        row = self.run(iteration.unpack, self.run(sequences.as_sequence, item), Known(2))
        return tuple(self.run(iteration.item_of, row, Known(place)) for place in range(2))

    def _listed(self, stream: Stream) -> Operand:
        made = self.value(self.run(sequences.empty_list))
        stream.each(lambda item: self.run(sequences.push, made, item))
        return made

    def _quantified(self, stream: Stream, is_any: bool) -> Operand:
        """`any` or `all`."""

        def emit_test(yes: str, no: str) -> None:
            def body(item: Operand) -> None:
                rest = self.code.label()
                self.branch_on(item, *((yes, rest) if is_any else (rest, no)))
                self.code.block = rest

            stream.each(body)
            self.code.jump(no if is_any else yes)

        return self.tested(emit_test)


def _runs_code(node: ast.Call) -> bool:
    """Whether evaluating a call's arguments may run any code."""
    given = [*node.args, *(each.value for each in node.keywords)]
    return not all(isinstance(each, ast.Name | ast.Constant) for each in given)


def _pattern_of(node: ast.expr) -> str:
    """A regular expression for the strings that an expression may give."""
    match node:
        case ast.Constant(str(value)):
            return re.escape(value)
        case ast.JoinedStr(parts):
            return "".join(map(_pattern_of, parts))
        case ast.BinOp(left, ast.Add(), right):
            return _pattern_of(left) + _pattern_of(right)
    return ".*"
