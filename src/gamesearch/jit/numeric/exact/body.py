"""Emitting a function's blocks. A statement or an expression that is not listed here is refused."""

from typing import Any

from numba.core import ir

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.exact import numbers, objects, operators, sequences, substitutes
from gamesearch.jit.numeric.exact.code import Code, Fails, Value, bundle, known, make_tuple
from gamesearch.jit.numeric.exact.flow import Flow, NonLocal
from gamesearch.jit.numeric.exact.forms import INT, WORD, Form, Known, Native, join
from gamesearch.jit.numeric.screen import located

EXIT = -1
"""The label of the block that returns to the caller."""
RESULT, RESUME = "$result", "$resume"
"""Variables for what is returned or yielded, and for the label at which a generator goes on."""

Forms = dict[str, Form]

_CONSTRUCTS = {
    "build_list": "a list",
    "build_map": "a dict",
    "build_set": "a set",
    "make_function": "an inner function",
}


class Body:
    """Emits the basic blocks of one function.

    A variable has one form at the start of each block, and a place on the stack for each of its
    forms.
    """

    def __init__(self, code: Code, flow: Flow, entries: dict[int, Forms]) -> None:
        self.code = code
        self.flow = flow
        self.entries = entries
        """The forms at the start of each block. Jumps widen them."""
        self.widened: set[int] = set()
        """The blocks that have to be emitted again, because they have wider forms now."""
        self._blocks: dict[int, Any] = {}
        self._places: dict[tuple[str, Form], list[Any]] = {}
        self._forms: Forms = {}
        self._assigned: dict[str, Value] = {}
        self._loaded: dict[str, Value] = {}

    def block(self, label: int) -> Any:
        if label not in self._blocks:
            self._blocks[label] = self.code.builder.append_basic_block()
        return self._blocks[label]

    def load(self, name: str, form: Form) -> Value:
        return Value(form, tuple(map(self.code.builder.load, self._place(name, form))))

    def store(self, name: str, value: Value) -> None:
        for part, place in zip(value.parts, self._place(name, value.form), strict=True):
            self.code.builder.store(part, place)

    def _place(self, name: str, form: Form) -> list[Any]:
        if (name, form) not in self._places:
            self._places[name, form] = self.code.places(form)
        return self._places[name, form]

    def emit(self, label: int) -> None:
        """Emit a block where the builder stands."""
        self._forms, self._assigned, self._loaded = dict(self.entries[label]), {}, {}
        statements = self.flow.blocks[label].body
        statement = statements[-1]
        try:
            if isinstance(statement, ir.Raise | ir.StaticRaise):
                raise Fails  # Its message need not compile, since Python will write it.
            for statement in statements:
                self.code.size += not isinstance(getattr(statement, "value", None), ir.Var)
                self._statement(statement)
        except Fails:
            self.code.builder.branch(self.code.failure)
        except Unsuitable as error:
            if substitutes.is_substitute(self.flow.function):
                raise
            raise located(error, self.flow.function, statement.loc.line) from error.__cause__

    def _statement(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            self._assign(statement.target.name, self._value(statement.value))
        elif isinstance(statement, ir.Jump):
            self._jump(statement.target)
        elif isinstance(statement, ir.Branch):
            self._branch(statement)
        elif isinstance(statement, ir.Return):
            if self.flow.is_generator:
                self._leave(EXIT)
            else:
                value = self._read(statement.value)
                self._give(self.code.functions.returned(self.code, self.flow.function, value))
            self.code.builder.branch(self.block(EXIT))
        else:
            self._change(statement)

    def _change(self, statement: Any) -> None:
        """A store to a field or an item, which only kernels may make."""
        is_change = isinstance(statement, ir.SetAttr | ir.SetItem)
        target = self._read(statement.target) if is_change else known(None)
        if not isinstance(target.form, Native):
            raise Unsuitable("it changes something in place")
        value = self._read(statement.value)
        if isinstance(statement, ir.SetAttr):
            target.form.set_attribute(self.code, target, statement.attr, value)
        else:
            target.form.set_item(self.code, target, self._read(statement.index), value)

    def _assign(self, name: str, value: Value) -> None:
        is_named = not name.startswith("$") and not substitutes.is_substitute(self.flow.function)
        if is_named and value.form.is_iterator:
            raise Unsuitable("it keeps an iterator in a variable")
        self._assigned[name] = value

    def _read(self, variable: Any) -> Value:
        name = variable.name
        if name in self._assigned:
            return self._assigned[name]
        if name not in self._forms:
            raise Unsuitable(f"`{name}` may have no value")
        if name not in self._loaded:
            self._loaded[name] = self.load(name, self._forms[name])
        return self._loaded[name]

    def _branch(self, branch: Any) -> None:
        builder, test = self.code.builder, operators.truth(self.code, self._read(branch.cond))
        if isinstance(test.form, Known):
            self._jump(branch.truebr if test.form.value else branch.falsebr)
            return
        edges = builder.append_basic_block(), builder.append_basic_block()
        builder.cbranch(test.scalar, *edges)
        for edge, target in zip(edges, (branch.truebr, branch.falsebr), strict=True):
            builder.position_at_end(edge)
            self._jump(target)

    def _jump(self, target: int) -> None:
        forms = self._forms | {name: value.form for name, value in self._assigned.items()}
        live = {name: form for name, form in forms.items() if name in self.flow.live[target]}
        for name, form in self._arrive(target, live).items():
            if name in forms and (name in self._assigned or form != forms[name]):
                value = self._assigned.get(name) or self.load(name, forms[name])
                self.store(name, self.code.widen(value, form))
        if target in self.flow.resumptions:
            self._leave(target)
            target = EXIT
        self.code.builder.branch(self.block(target))

    def _arrive(self, target: int, forms: Forms) -> Forms:
        """Join `forms` into those at the start of a block, and return the result.

        In users' code, a variable that has no value on one way into the block has none there.
        """
        before = self.entries.get(target)
        if before is not None:
            both = {name: join(form, forms[name]) for name, form in before.items() if name in forms}
            forms = before | forms | both if self.code.functions.is_trusted else both
        if forms != before:
            self.entries[target] = forms
            self.widened.add(target)
        return forms

    def _give(self, value: Value) -> None:
        """Set the value that is returned or yielded."""
        form = self._arrive(EXIT, {RESULT: value.form})[RESULT]
        self.store(RESULT, self.code.widen(value, form))

    def _leave(self, resume_at: int) -> None:
        self.store(RESUME, Value(INT, (WORD(resume_at),)))

    def _value(self, source: Any) -> Value:
        if isinstance(source, ir.Var):
            return self._read(source)
        if isinstance(source, ir.Const | ir.Global | ir.FreeVar):
            if isinstance(source.value, NonLocal):
                return self.code.read(source.value.how, self.flow.function, source.value.what)
            return known(source.value)
        if isinstance(source, ir.Yield):
            item = self._read(source.value)
            if item.form.is_iterator:
                raise Unsuitable("it yields an iterator")
            self._give(numbers.checked(self.code, item))
            return known(None)
        return self._expression(source)

    def _expression(self, expression: Any) -> Value:
        code, read = self.code, self._read
        match expression.op:
            case "binop":
                return operators.binary(
                    code, expression.fn, read(expression.lhs), read(expression.rhs)
                )
            case "inplace_binop":
                operands = read(expression.lhs), read(expression.rhs)
                return operators.binary(code, expression.immutable_fn, *operands)
            case "unary":
                return operators.unary(code, expression.fn, read(expression.value))
            case "cast":
                return read(expression.value)
            case "build_tuple":
                return make_tuple([numbers.checked(code, read(each)) for each in expression.items])
            case "getattr":
                return objects.attribute(code, read(expression.value), expression.attr)
            case "getitem":
                return sequences.item(code, read(expression.value), read(expression.index))
            case "static_getitem":
                return sequences.item(code, read(expression.value), known(expression.index))
            case "exhaust_iter":
                return sequences.unpacked(code, read(expression.value), expression.count)
            case "getiter":
                return sequences.start(code, read(expression.value))
            case "iternext":
                item, more, rest = sequences.advance(code, read(expression.value)).items
                self._assign(expression.value.name, rest)
                return bundle([item, more])
            case "pair_first":
                return read(expression.value).items[0]
            case "pair_second":
                return read(expression.value).items[1]
            case "call":
                return self._call(expression)
        raise Unsuitable(f"it uses {_CONSTRUCTS.get(expression.op, 'syntax that is not numeric')}")

    def _call(self, call: Any) -> Value:
        callee, given = self._read(call.func), [self._read(each) for each in call.args]
        if call.varkwarg:
            raise Unsuitable("it passes arguments with **")
        if call.vararg:
            given += sequences.items_of(self.code, self._read(call.vararg))
        if callee.form == Known(super) and not call.kws:
            return self._super(given)
        named = {name: self._read(variable) for name, variable in call.kws}
        return objects.call(self.code, callee, given, named)

    def _super(self, given: list[Value]) -> Value:
        """`(super, class, self)`, which is also how `bytecode.py` writes it for Python 3.12."""
        function = self.flow.function
        if not given:
            this = self.flow.parameters[0]
            if self.flow.assigns_to(this):
                raise Unsuitable(f"it assigns to `{this}`, and calls super()")
            given = [
                self.code.read("cell", function, function.__code__.co_freevars.index("__class__")),
                Value(self.entries[self.flow.entry][this]),
            ]
        if not all(isinstance(each.form, Known) for each in given):
            raise Unsuitable("it calls super() on a state or a move")
        return make_tuple([known(super), *given])
