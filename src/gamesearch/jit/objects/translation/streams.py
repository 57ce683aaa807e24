"""Calls and comprehensions, and the loops that they are fused into."""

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
from gamesearch.jit.objects.translation.expressions import Expressions
from gamesearch.jit.objects.translation.frame import NOTHING
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Known,
    Operand,
    Pack,
    Register,
    Stream,
)
from gamesearch.jit.objects.translation.operators import is_plain
from gamesearch.jit.objects.translation.reads import ABSENT, global_of
from gamesearch.jit.objects.translation.scopes import Comprehension, Scope, bound_names
from gamesearch.jit.objects.translation.source import freezes_set

Body = Callable[[Operand], None]

# The functions that a stream is fused into: how many arguments they may have, and which keywords.
_CONSUMERS: dict[object, tuple[int, tuple[str, ...]]] = {
    **dict.fromkeys((list, tuple, set, frozenset, dict, any, all), (1, ())),
    **dict.fromkeys((min, max), (1, ("default",))),
    sorted: (1, ("key", "reverse")),
    sum: (2, ()),
}


class Streams(Expressions):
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
        """A method is quicker found as it is called, but an attribute might change before that."""
        if self.is_runtime or not _runs_code(node):
            return False
        if name not in self.world.found_first:
            self.world.found_last.setdefault(name, {})[self.routine] = None
        return name in self.world.found_first

    @contextmanager
    def _after_finding(self, holder: Operand, name: str, node: ast.Call) -> Iterator[None]:
        """Python finds a method before its arguments, so their errors count only if it is there."""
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

    def _is_builtin(self, node: ast.expr) -> bool:
        assert isinstance(node, ast.Name)
        if self.scope.holder_of(node.id) or node.id in self.routine.home.__code__.co_freevars:
            return False
        return self.read_or_take(global_of, self.routine.home, node.id).value is ABSENT

    def _consumed(self, function: Any, stream: Stream, arguments: Arguments) -> Operand:
        """Each item is dealt with before the next is made, since either step may raise an error."""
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
            stream.each(lambda item: _discard(self.run(dicts.set_item, table, *self._pair(item))))
            return table
        if function in (set, frozenset):
            kind = Known(layout.SET if function is set else layout.FROZENSET)
            members = self.value(self.run(sets.empty, kind))
            stream.each(lambda item: _discard(self.run(sets.add, members, item)))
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
        stream.each(lambda item: _discard(self.run(sequences.push, made, item)))
        return made

    def _quantified(self, stream: Stream, is_any: bool) -> Operand:
        def emit_test(yes: str, no: str) -> None:
            def body(item: Operand) -> None:
                rest = self.code.label()
                self.branch_on(item, *((yes, rest) if is_any else (rest, no)))
                self.code.block = rest

            stream.each(body)
            self.code.jump(no if is_any else yes)

        return self.tested(emit_test)

    # Streams. Each evaluates its operands at once, and keeps them in slots.

    def stream(self, node: ast.expr) -> Stream:
        if bounds := self.range_bounds(node):
            return self._range(*bounds)
        if isinstance(node, ast.GeneratorExp):
            return self._comprehension(node, lambda: self.evaluate(node.elt))
        source = (
            self._call_or_stream(node, True) if isinstance(node, ast.Call) else self.only_read(node)
        )
        if isinstance(source, Stream):
            return source
        match node:
            case ast.Call(ast.Name("set") as callee) if self._is_builtin(callee):
                source = self.run(sets.members_of, source)  # Nothing else can change this set.
        return self.stream_of(source)

    def stream_of(self, source: Operand) -> Stream:
        next_item = self._cursor(source)

        def each(body: Body) -> None:
            with self._loop() as done:
                body(next_item(done))

        return Stream(each)

    @contextmanager
    def _loop(self) -> Iterator[str]:
        """An endless loop round the block, and the label that leaves it."""
        again, done, assigned = self.code.label(), self.code.label(), set(self.assigned)
        self.code.start(again)
        yield done
        self.code.jump(again)
        self.code.block, self.assigned = done, assigned

    def _counter(self, start: Operand, step: Operand) -> Callable[[], Register]:
        variable, stride = self.keep(start, int), self.keep(step, int)

        def take() -> Register:
            number = self.read(variable)
            after = self.code.emit(f"add nsw i64 {number.name}, {self.read(stride).name}")
            self.write(variable, Register(after, int))
            return number

        return take

    def _cursor(self, source: Operand) -> Callable[[str], Operand]:
        """A function that emits a step, which goes to a label at the end."""
        fact, source = self.item_fact(source), self.run(iteration.loop_source, source)
        kept = [
            self.keep(self.run(part, source)) for part in (iteration.row_in, iteration.iterator_in)
        ]
        position = self._counter(Known(0), Known(1))

        def next_item(done: str) -> Operand:
            item = self.run(iteration.step_either, *map(self.read, kept), position())
            self.code.leave_if(self.is_missing(item), done)
            return self.described(item, fact)

        return next_item

    def _range(self, start: Operand, stop: Operand, step: Operand) -> Stream:
        length = self.run(sequences.range_length, start, stop, step)
        kept = [self.keep(each, int) for each in (start, step, length)]

        def each(body: Body, backwards: bool = False) -> None:
            emit = self.code.emit
            first, stride, count = (self.read(variable).name for variable in kept)
            if backwards:
                last = emit(f"mul i64 {emit(f'sub i64 {count}, 1')}, {stride}")
                first, stride = emit(f"add i64 {first}, {last}"), emit(f"sub i64 0, {stride}")
            left = self._counter(Register(count, int), Known(-1))
            number = self._counter(Register(first, int), Register(stride, int))
            with self._loop() as done:
                self.code.leave_if(emit(f"icmp sle i64 {left().name}, 0"), done)
                body(number())

        return Stream(each, Stream(lambda body: each(body, backwards=True)))

    def _fused(self, function: Any, node: ast.Call) -> Stream | None:
        nodes = node.args
        if node.keywords or not nodes or any(isinstance(each, ast.Starred) for each in nodes):
            return None
        if function is reversed and len(nodes) == 1 and (bounds := self.range_bounds(nodes[0])):
            return self._range(*bounds).backwards
        if function is enumerate and len(nodes) <= 2:
            inner = self.argument_stream(nodes[0])
            start = self.evaluate(nodes[1]) if nodes[1:] else Known(0)
            number = self._counter(self.run(sequences.first_count, start), Known(1))
            return Stream(lambda body: inner.each(lambda item: body(Pack((number(), item)))))
        if function is map and len(nodes) >= 2:
            callee = self.evaluate(nodes[0])
            kept = None if isinstance(callee, Known) else self.keep(callee)
            rows = self._zipped(nodes[1:])

            def mapped(row: Any) -> Operand:
                with self._as_in_a_generator():
                    return self.call(self.read(kept) if kept else callee, Arguments(row.items))

            return Stream(lambda body: rows.each(lambda row: body(mapped(row))))
        return self._zipped(nodes) if function is zip else None

    def _zipped(self, nodes: list[ast.expr]) -> Stream:
        leader = self.argument_stream(nodes[0])
        others = [self._cursor(self.evaluate(each)) for each in nodes[1:]]

        def each(body: Body) -> None:
            done, assigned = self.code.label(), set(self.assigned)
            leader.each(lambda item: body(Pack((item, *(other(done) for other in others)))))
            self.code.start(done)
            self.assigned = assigned

        return Stream(each)

    def argument_stream(self, node: ast.expr) -> Stream:
        """Python makes a real set of a literal here, whose order may not be the constant's."""
        is_set = isinstance(node, ast.Set)
        return self.stream_of(self.evaluate(node)) if is_set else self.stream(node)

    @contextmanager
    def _as_in_a_generator(self) -> Iterator[None]:
        outer = self.handler
        with self.aside() as label:
            self.run(iteration.generator_failed)
            self.code.jump(outer)
        self.handler = label
        yield
        self.handler = outer

    def _comprehension(self, node: Comprehension, element: Callable[[], Operand]) -> Stream:
        read = self.stream if freezes_set(type(node).__name__) else self.argument_stream
        first, outer_scope = read(node.generators[0].iter), self.scope

        def each(body: Body) -> None:
            consumer = self.scope, self.handler
            self.scope = Scope(node, outer_scope)
            targets = (part for loop in node.generators for part in ast.walk(loop.target))
            for name in dict.fromkeys(bound_names(targets)):
                self.declare(name)

            def innermost() -> None:
                item, own = element(), (self.scope, self.handler)
                self.scope, self.handler = consumer
                body(item)
                self.scope, self.handler = own

            with self._as_in_a_generator():
                self.nested_loops(first, node.generators, innermost)
            self.scope = consumer[0]

        return Stream(each)

    def nested_loops(
        self, first: Stream, loops: list[ast.comprehension], innermost: Callable[[], None]
    ) -> None:
        def body(item: Operand) -> None:
            skip = self.code.label()
            self.assign(loops[0].target, item)
            for condition in loops[0].ifs:
                passed = self.code.label()
                self.test(condition, passed, skip)
                self.code.block = passed
            if loops[1:]:
                self.nested_loops(self.stream(loops[1].iter), loops[1:], innermost)
            else:
                innermost()
            self.code.start(skip)

        first.each(body)

    def _collected(self, node: Comprehension, element: Callable[[], Operand], *how: Any) -> Operand:
        empty, add = how
        stream = self._comprehension(node, element)
        made = self.value(self.run(empty))
        stream.each(lambda item: _discard(self.run(add, made, *_parts(item, node))))
        return made

    def visit_ListComp(self, node: ast.ListComp) -> Operand:
        return self._collected(
            node, lambda: self.evaluate(node.elt), sequences.empty_list, sequences.push
        )

    def visit_SetComp(self, node: ast.SetComp) -> Operand:
        return self._collected(node, lambda: self.evaluate(node.elt), sets.empty, sets.add)

    def visit_DictComp(self, node: ast.DictComp) -> Operand:
        def pair() -> Operand:
            return Pack((self.evaluate(node.key), self.evaluate(node.value)))

        if not node.value:
            return self.give_up("it uses ** in a comprehension")
        return self._collected(node, pair, dicts.empty, dicts.set_item)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Operand:
        read = self.only_read if freezes_set("GeneratorExp") else self.evaluate
        return self.closure(node, self.run(iteration.loop_source, read(node.generators[0].iter)))


def _runs_code(node: ast.Call) -> bool:
    """Whether its arguments do."""
    given = [*node.args, *(each.value for each in node.keywords)]
    return not all(isinstance(each, ast.Name | ast.Constant) for each in given)


def _parts(item: Operand, node: Comprehension) -> tuple[Operand, ...]:
    return item.items if isinstance(node, ast.DictComp) and isinstance(item, Pack) else (item,)


def _discard(result: Operand) -> None:
    pass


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
