"""Whole functions: their entry and exit, closures, generators, and their form as values."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gamesearch.jit.objects.runtime import calls, iteration, layout, memory
from gamesearch.jit.objects.translation import ir
from gamesearch.jit.objects.translation.contexts import Contexts
from gamesearch.jit.objects.translation.operands import NOTHING, Known, Operand, Pack, Register
from gamesearch.jit.objects.translation.reads import Read
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.scopes import (
    Variable,
    bound_names,
    declared,
    mentioned_names,
    own_nodes,
    parameters_of,
)
from gamesearch.jit.readers import ABSENT, imported_by

_SOURCE = ".0"
_TINY = 60
"""The most syntax nodes in a function that is always inlined."""


class SharedName(Exception):
    """A closure turned out to share a variable, so its function must be translated again."""


class Translator(Contexts):
    """Translates one routine into an LLVM function of the world's module."""

    def translate(self, linkage: str) -> None:
        routine = self.routine
        count = len(routine.passed) + (routine.captured is not None)
        self.line = routine.node.lineno
        self._resumes: list[str] = []
        if routine.is_generator:
            self._generator(linkage, count)
            return
        self._body([f"%a{place}" for place in range(count)])
        self.close(linkage, routine.symbol, count, self._inlining())

    def _inlining(self) -> str:
        """The attribute that tells LLVM whether to inline this function."""
        if self.routine.is_inline:
            return "alwaysinline"
        if self.world.package:  # A quick path must not pay for the registers of its slow one.
            return "noinline"
        # LLVM counts the slow paths in a function's size, so it would leave even `inside(r, c)`.
        nodes, bulky = self.routine.nodes, ast.For | ast.While | ast.comprehension | ast.Call
        is_tiny = len(nodes) <= _TINY and not any(isinstance(node, bulky) for node in nodes)
        return "alwaysinline" if is_tiny and not self.is_runtime else ""

    def close(self, linkage: str, symbol: str, count: int, attributes: str = "") -> None:
        """Write the way out for failures, and add the function to the module."""
        self.code.block, can_fail = self.exit, self.can_fail
        if can_fail and not self.is_runtime:
            self.run(calls.note_site, Register(self.code.load(self.site), int))
        self.code.fail()
        is_inline = self.routine.is_inline
        result, flag = ("i64", "ptr %flag, ") if is_inline else (ir.OUTCOME, "")
        heading = f"define {linkage} {result} {symbol}({flag}{ir.parameter_list(count)})"
        definition = self.code.definition(f"{heading} nounwind {attributes}", is_inline)
        self.world.module.definitions[symbol] = definition

    def _body(self, words: list[str]) -> None:
        routine = self.routine
        if not routine.is_inline and not (routine.is_runtime and "shallow" in vars(routine.home)):
            deep, shallow = self.code.label(), self.code.label()
            is_deep = self.code.emit(f"icmp sgt i64 %depth, {memory.SHALLOW}")
            self.code.branch(is_deep, deep, shallow, odds=-1)
            self.code.block = deep
            self.run(memory.check_depth, Register("%depth", int))
            self.code.start(shallow)
        self._declare_all(Register(words.pop(0)) if routine.captured is not None else NOTHING)
        for name, word in zip(routine.passed, words, strict=True):
            variable = self.scope.names[name]
            assert isinstance(variable, Variable)
            if self.is_runtime and not variable.is_cell:
                variable.kind, variable.is_declared = routine.kind_of(name), True
            self.write(variable, self.from_word(word, routine.kind_of(name)))
        self.execute(routine.body)
        if self.code.block:
            self.finish(str(layout.NONE))

    def _declare_all(self, function: Operand) -> None:
        routine = self.routine
        self.scope.names.update(routine.known)
        for place, name in enumerate(routine.captured or ()):
            variable = self.scope.names[name] = Variable(self.lasting_slot(), object, is_cell=True)
            self.code.store(
                self.convert(self.run(calls.captured, function, Known(place))), variable.place
            )
        outside = declared(routine.nodes, ast.Nonlocal) | declared(routine.nodes, ast.Global)
        own = Counter(
            name for name in (*routine.passed, *bound_names(routine.nodes)) if name not in outside
        )
        self.imports = {name: read for name, read in self._read_imports() if own[name] == 1}
        for name in own:
            if name in self.imports and self.imports[name].is_folded:
                self.scope.names[name] = Known(self.imports[name].value)
            else:
                self.declare(name)
        for name in declared(routine.nodes, ast.Global):
            self.scope.names.pop(name, None)

    def _read_imports(self) -> Iterator[tuple[str, Read]]:
        """Each name that an `import` in the function binds, and the read of its value."""
        for node in self.routine.nodes:
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                statement = "import {} as name" if alias.asname else "import {}"
                if isinstance(node, ast.ImportFrom):
                    statement = f"from {'.' * node.level}{node.module or ''} {statement}"
                read = self.read_or_take(imported_by, self.routine.home, alias.name, statement)
                if read.value is not ABSENT:
                    yield bound_names([alias])[0], read

    def finish(self, word: str) -> None:
        if self.routine.is_generator:
            self._leave_at(iteration.FINISHED)
            word = "0"
        self.code.succeed(word)

    # Generators. Their variables lie in an object, after the place to go on from.

    def _leave_at(self, position: int) -> None:
        self.set_field(Register("%a0", layout.Iterator), "position", Known(position))

    def give(self, item: Operand) -> None:
        self.code.store(self.convert(item), self._yielded)
        self._resumes.append(self.code.label())
        self._leave_at(len(self._resumes))
        self.code.jump(self._suspend)
        self.code.block = self._resumes[-1]
        if self.routine.is_context:
            self.throw_if_given(Register("%a1"))

    def _generator(self, linkage: str, count: int) -> None:
        code, symbol, frame = self.code, self.routine.symbol, Register("%a0", layout.Words)
        arguments = [self.lasting_slot() for _ in range(count)]
        position = self.field(Register("%a0", layout.Iterator), "position")
        self._leave_at(iteration.RUNNING)
        self._yielded, self._suspend = code.slot(), code.label()
        head, start, failed = code.block, code.label(), code.label()
        code.block = failed
        if not self.is_runtime:  # Python's `map` and its like would go on after an error.
            self._leave_at(iteration.FINISHED)
        self.run(iteration.generator_failed)
        code.jump(self.exit)
        code.block, self.handler = start, failed
        self._body(list(map(code.load, arguments)))

        places = list(enumerate(self.lasting_slots, layout.Iterator.WORDS))
        code.block = self._suspend
        for place, slot in places:
            self.set_item(frame, Known(place), Register(code.load(slot), int))
        code.succeed(code.load(self._yielded))
        code.block = head
        for place, slot in places[:count]:
            code.store(self.item(frame, Known(place)).name, slot)
        code.leave_if(code.emit(f"icmp eq i64 {position.name}, 0"), start)
        for place, slot in places[count:]:
            code.store(self.item(frame, Known(place)).name, slot)
        code.switch(position.name, start, dict(enumerate(self._resumes, 1)))
        resume = f'{symbol[:-1]}.resume"'
        self.close("internal", resume, 2)

        maker = self.world.blank_translator()
        entry = Register(maker.code.emit(f"ptrtoint ptr {resume} to i64"), int)
        made = maker.run(iteration.new_generator, entry, Known(layout.Iterator.WORDS + len(places)))
        for place in range(count):
            words = Register(maker.convert(made), layout.Words)
            maker.set_item(words, Known(layout.Iterator.WORDS + place), Register(f"%a{place}", int))
        maker.code.succeed(maker.convert(made))
        maker.close(linkage, symbol, count)

    # Closures.

    def closure(self, node: Any, *first: Operand) -> Operand:
        """A function object for a `def` or a lambda; for a generator expression, the generator."""
        definition = self.world.once(_as_definition, node) if first else node
        body: Any = definition.body
        inner = list(own_nodes([body] if isinstance(node, ast.Lambda) else body))
        own = {*parameters_of(definition.args), *bound_names(inner)} - declared(inner, ast.Nonlocal)
        known, cells = {}, {}
        for name in mentioned_names(definition):
            scope = None if name in own else self.scope.holder_of(name)
            if scope and isinstance(found := scope.names[name], Known):
                known[name] = found
            elif scope and isinstance(found, Variable):
                if not found.is_cell:
                    self.world.shared_names.add((id(scope.node), name))
                    raise SharedName
                cells[name] = Register(self.code.load(found.place))
        routine = self.world.inner_routine(self.routine, definition, known, list(cells))
        if first:
            function = self.run(
                calls.new_function,
                Known(0),
                Known(-1),
                NOTHING,
                NOTHING,
                Pack(tuple(cells.values())),
            )
            return self.call_routine(routine, {_SOURCE: first[0]}, self.convert(function))
        shape = definition.args
        nodes = (
            [None] * (routine.positional - len(shape.defaults)) + shape.defaults + shape.kw_defaults
        )
        defaults = self._packed(
            [self.evaluate(each) if each else Known(NotImplemented) for each in nodes]
        )
        entry = Register(self.code.emit(f"ptrtoint ptr {self.world.adapter(routine)} to i64"), int)
        parts = (
            Known(routine.arity),
            Known(routine.signature),
            defaults,
            Pack(tuple(cells.values())),
        )
        return self.run(calls.new_function, entry, *parts)

    def adapt(self, routine: Routine, symbol: str) -> None:
        """Write `entry(function, arguments)`, by which the runtime calls a function."""
        row = Register("%a1")
        bound = {
            name: self.run(iteration.item_of_row, row, Known(place))
            for place, name in enumerate(routine.parameters)
        }
        closure = [] if routine.captured is None else ["%a0"]
        self.code.succeed(self.convert(self.call_routine(routine, bound, *closure)))
        self.close("internal" if closure else "", symbol, 2)

    def export(self, name: str, function: Any, *leading: Operand) -> None:
        """Write the C function `word name(context, word, word)`, which gives 0 if it fails."""
        result = self.run(function, *leading, Register("%a0"), Register("%a1"))
        self.code.end(f"ret i64 {self.convert(result)}")
        self.code.block = self.exit
        self.code.end("ret i64 0")
        symbol = f'@"{name}"'
        heading = f"define i64 {symbol}(ptr noalias %context, i64 %a0, i64 %a1) nounwind"
        self.world.module.definitions[symbol] = self.code.definition(heading).replace("%depth", "0")


def _as_definition(node: ast.GeneratorExp) -> ast.FunctionDef:
    """A generator function that does what the expression does, given its first iterable."""
    body: list[ast.stmt] = [ast.Expr(ast.Yield(node.elt))]
    for loop in reversed(node.generators):
        for condition in reversed(loop.ifs):
            body = [ast.If(condition, body, [])]
        source = ast.Name(_SOURCE, ast.Load()) if loop is node.generators[0] else loop.iter
        body = [ast.For(loop.target, source, body, [])]
    assigned = [each.target.id for each in own_nodes(body) if isinstance(each, ast.NamedExpr)]
    if assigned:
        body.insert(0, ast.Nonlocal(assigned))
    definition = ast.parse("def generator(source): pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.args.args[0].arg, definition.body = _SOURCE, body
    return ast.fix_missing_locations(ast.copy_location(definition, node))
