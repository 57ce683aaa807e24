"""Loop fusion: `range`, `zip`, `enumerate`, `map` and comprehensions become plain loops.

A `Stream` evaluates its operands at once, as Python does, and keeps them until its loop runs.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gamesearch.jit.objects.runtime import (
    dicts,
    iteration,
    sequences,
    sets,
)
from gamesearch.jit.objects.translation.expressions import Expressions
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Known,
    Operand,
    Pack,
    Register,
    Stream,
)
from gamesearch.jit.objects.translation.scopes import Comprehension, Scope, bound_names
from gamesearch.jit.objects.translation.source import freezes_set

Body = Callable[[Operand], object]

_MATCHED_BY_NAME = {each.__name__: each for each in (bin, enumerate, map, range, set, zip)}


class Streams(Expressions):
    def _call_or_stream(self, node: ast.Call, fusing: bool) -> Operand | Stream:
        """Translate a call. If `fusing`, it may give a stream in place of an iterator."""
        raise NotImplementedError

    def _is_builtin(self, node: ast.expr) -> bool:
        """Whether a name refers to the built-in function of that name."""
        assert isinstance(node, ast.Name)
        found = None if self.scope.holder_of(node.id) else self.look_up(node.id)
        return isinstance(found, Known) and found.value is _MATCHED_BY_NAME[node.id]

    def stream(self, node: ast.expr) -> Stream:
        """A stream of the items of an expression."""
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
        """A stream of the items of a value."""
        if isinstance(source, Pack):
            rows = [row.items for row in source.items if isinstance(row, Pack)]
            if len(rows) == len(source.items) and len(set(map(len, rows))) == 1:
                return self._flattened(rows)
        next_item = self._cursor(source)

        def each(body: Body) -> None:
            with self._loop() as done:
                body(next_item(done))

        return Stream(each)

    def _flattened(self, rows: list[tuple[Operand, ...]]) -> Stream:
        """Loop over `((a, b), (c, d))` by way of `(a, b, c, d)`, so that no row need be made."""
        flat = tuple(item for row in rows for item in row)
        kept, position = self.keep(Pack(flat)), self._counter(Known(0), Known(1))

        def each(body: Body) -> None:
            with self._loop() as done:
                places = [position() for _ in rows[0]]
                is_past = self.code.emit(f"icmp eq i64 {places[0].name}, {len(flat)}")
                self.code.leave_if(is_past, done)
                body(Pack(tuple(self.run(iteration.item_of, self.read(kept), at) for at in places)))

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
        """A function that emits the next number of a count."""
        variable = self.keep(start, int)
        kept = None if isinstance(step, Known) else self.keep(step, int)

        def take() -> Register:
            number = self.read(variable)
            stride = self.convert(self.read(kept) if kept else step, int)
            after = self.code.emit(f"add nsw i64 {number.name}, {stride}")
            self.write(variable, Register(after, int))
            return number

        return take

    def _cursor(self, source: Operand) -> Callable[[str], Operand]:
        """A function that emits the next item, with a jump to a given label if there is none."""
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
        """The stream for a call of `reversed`, `enumerate`, `map` or `zip`, if it can be fused."""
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
        """Like `stream`, where Python makes a real set of a literal, which has its own order."""
        is_set = isinstance(node, ast.Set)
        return self.stream_of(self.evaluate(node)) if is_set else self.stream(node)

    @contextmanager
    def _as_in_a_generator(self) -> Iterator[None]:
        """Treat errors in the block as Python does those that leave a generator."""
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

    def _collected(
        self,
        node: Comprehension,
        element: Callable[[], Operand],
        empty: Callable[..., Any],
        add: Callable[..., Any],
    ) -> Operand:
        stream = self._comprehension(node, element)
        made = self.value(self.run(empty))
        stream.each(lambda item: self.run(add, made, *_parts(item, node)))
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


def _parts(item: Operand, node: Comprehension) -> tuple[Operand, ...]:
    return item.items if isinstance(node, ast.DictComp) and isinstance(item, Pack) else (item,)
