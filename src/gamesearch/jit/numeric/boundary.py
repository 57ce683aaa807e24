"""Where a kernel calls the game: whatever forms the rules use, the kernel sees the same types."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from gamesearch._portable import shape as shapes
from gamesearch._portable.rules import MEMBERS, Rules
from gamesearch._portable.shape import Fields, Shape
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import Layout
from gamesearch.jit.numeric import words
from gamesearch.jit.numeric.calls import Call, Out, Primitive, Type, taking
from gamesearch.jit.numeric.exact import numbers, objects, operators, sequences
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Scalar,
    Value,
    blank,
    bundle,
    for_each_type,
    integer,
    known,
)
from gamesearch.jit.numeric.exact.forms import (
    BIT,
    BOOL,
    FLOAT,
    INT,
    NONE,
    Form,
    Tuple,
    name_of,
)
from gamesearch.jit.numeric.exact.functions import Functions
from gamesearch.jit.numeric.screen import located
from gamesearch.jit.numeric.session import Session

_MOVE_LISTS = ("moves", "candidates", "noisy_moves", "chances")
_NUMBERS: dict[Shape, Form] = {shapes.INT: INT, shapes.FLOAT: FLOAT, shapes.BOOL: BOOL}


def compiled_rules(rules: Rules[Any, Any], session: Session) -> SimpleNamespace:
    functions = Functions(session.target, session.new_unit)
    members = {
        name: Primitive(_Member(name, getattr(rules, name), functions, session.layout).typed)
        for name in MEMBERS
    }
    return SimpleNamespace(
        **rules.flags(),
        **members,
        number_move=rules.number_move,
        mark=rules.mark,
        release=rules.release,
    )


class _Member:
    """One of the game's methods."""

    def __init__(self, name: str, function: Any, functions: Functions, layout: Layout) -> None:
        self.name = name
        self.function = function
        self.functions = functions
        self.layout = layout
        self.takes = [layout.state, layout.move][: 2 if name in ("play", "priority") else 1]
        self.gives: Shape = {
            "to_move": shapes.INT,
            "play": layout.state,
            "key": layout.key,
            "bounds": Fields((shapes.FLOAT, shapes.FLOAT)),
            "outcome": Fields((shapes.BOOL, shapes.FLOAT)),
            "chances": Fields((layout.move, shapes.FLOAT)),
        }.get(name, layout.move if name in _MOVE_LISTS else shapes.FLOAT)
        """The shape of its answer, or of each of its answers."""
        self._call: Call | None = None

    def typed(self, session: Session, *given: Type) -> Call:
        if self._call is None:
            try:
                self._call = self._compiled()
            except Unsuitable as error:
                session.refusal = self._located(error)
                raise session.refusal from error
        return taking(self._call, given, list(map(words.type_of, self.takes)))

    def _located(self, error: Unsuitable) -> Unsuitable:
        source = getattr(self.function, "__func__", self.function)
        if not hasattr(source, "__code__"):
            return error
        return located(error, source, source.__code__.co_firstlineno)

    def _compiled(self) -> Call:
        """A draft finds all that is to be refused, and the form of an iterator."""
        draft = self.functions.draft()
        try:
            answer = self._answer(draft, [blank(_form_of(shape)) for shape in self.takes])
            if self.name in _MOVE_LISTS:
                self.advance(draft, answer)
        except Fails:
            raise Unsuitable(f"`{self.name}` always raises an error") from None
        except (TypeError, ValueError) as error:  # It is a built-in function, and does not fit.
            raise Unsuitable(f"`{self.name}` is not numeric") from error
        if self.name in _MOVE_LISTS:
            result = _Moves(self, answer.form)
        elif self.name == "outcome":
            result = types.Optional(types.float64)
        else:
            result = words.type_of(self.gives)
        return Call(result, partial(self._emit, result))

    def _emit(self, result: Type, out: Out, *values: Scalar) -> Scalar:
        arguments = [_from_kernel(out, *pair) for pair in zip(self.takes, values, strict=True)]
        answer = self.within(out, lambda code: self._answer(code, arguments))
        if self.name in _MOVE_LISTS:
            return cgutils.make_anonymous_struct(out.builder, answer.parts)
        if self.name != "outcome":
            return _to_kernel(out, self.gives, answer)
        optional = out.context.make_helper(out.builder, result)
        optional.valid, optional.data = answer.parts
        return optional._getvalue()

    def within(self, out: Out, emit: Callable[[Code], Value]) -> Value:
        """Emit code into a kernel, which raises `Unsuitable` if that fails."""
        code = Code(self.functions, out.builder, out.builder.append_basic_block())
        with out.builder.goto_block(code.failure):
            reason = f"`{self.name}` raised an error, or met a number that only Python can handle"
            out.context.call_conv.return_user_exc(out.builder, Unsuitable, (reason,))
        value = emit(code)
        caller = out.context.active_code_library
        caller.size += code.size
        for library in code.libraries:
            caller.add_linking_library(library)
        return value

    def _answer(self, code: Code, arguments: list[Value]) -> Value:
        value = objects.call(code, known(self.function), arguments, {})
        if self.name in _MOVE_LISTS:
            return sequences.start(code, value)
        if self.name in ("play", "key"):
            return _exactly(code, value, self.gives, "state" if self.name == "play" else "key")
        if self.name == "to_move":
            return code.by_option(value, lambda player: integer(numbers.whole(code, player)))
        if self.name == "bounds":
            return bundle([_float(code, each) for each in sequences.unpacked(code, value, 2).items])
        return _outcome(code, value) if self.name == "outcome" else _float(code, value)

    def advance(self, code: Code, iterator: Value) -> Value:
        """The next item in its shape, whether there was one, and the iterator afterwards."""
        item, more, rest = sequences.advance(code, iterator).items
        is_more, form = operators.bit_of(code, more), _form_of(self.gives)
        item = code.switch(is_more, [partial(blank, form), partial(self._item, code, item)])
        return bundle([item, Value(BOOL, (is_more,)), code.widen(rest, iterator.form)])

    def _item(self, code: Code, item: Value) -> Value:
        if self.name != "chances":
            return _exactly(code, item, self.layout.move, "move")
        event, probability = sequences.unpacked(code, item, 2).items
        return bundle([_exactly(code, event, self.layout.move, "move"), _float(code, probability)])


@for_each_type
def _float(code: Code, value: Value) -> Value:
    return numbers.real(numbers.rounded(code, value))


@for_each_type
def _outcome(code: Code, value: Value) -> Value:
    if value.form == NONE:
        return blank(Tuple((BOOL, FLOAT)))
    return bundle([Value(BOOL, (BIT(1),)), _float(code, value)])


@for_each_type
def _exactly(code: Code, value: Value, shape: Shape, role: str) -> Value:
    """A value that has the shape's own types. Only a key may be of another tuple class."""
    value, wanted = numbers.checked(code, code.at_run_time(value)), _form_of(shape)
    form = value.form
    if isinstance(shape, Fields) and isinstance(form, Tuple):
        if len(form.items) == len(shape.items) and (form.kind is shape.kind or role == "key"):
            pairs = zip(value.items, shape.items, strict=True)
            return bundle([_exactly(code, *pair, role) for pair in pairs], shape.kind)
    elif form == wanted:
        if form == FLOAT:  # Which bits a NaN has is not defined.
            code.fail_if(code.builder.fcmp_unordered("uno", value.scalar, value.scalar))
        return value
    if form == NONE:
        raise Fails
    raise Unsuitable(f"its {role}s differ in type or length: {name_of(wanted)}, {name_of(form)}")


def _form_of(shape: Shape) -> Form:
    if isinstance(shape, Fields):
        return Tuple(tuple(map(_form_of, shape.items)), shape.kind)
    return _NUMBERS[shape]


def _from_kernel(out: Out, shape: Shape, value: Scalar) -> Value:
    if not isinstance(shape, Fields):
        return Value(_NUMBERS[shape], (value,))
    pairs = zip(shape.items, out.items(shape.items, value), strict=True)
    return bundle([_from_kernel(out, *pair) for pair in pairs], shape.kind)


def _to_kernel(out: Out, shape: Shape, value: Value) -> Scalar:
    if not isinstance(shape, Fields):
        return value.scalar
    pairs = zip(shape.items, value.items, strict=True)
    return out.tuple(words.type_of(shape), [_to_kernel(out, *pair) for pair in pairs])


class _Moves(types.SimpleIterableType):
    """An iterator of the rules that a kernel has not begun to loop over."""

    def __init__(self, member: _Member, form: Form) -> None:
        self.member = member
        self.form = form
        super().__init__(f"{member.name} {id(member)}", _MoveIterator(self))


class _MoveIterator(types.SimpleIteratorType):
    """The address, on the kernel's stack, of the iterator's scalars."""

    def __init__(self, moves: _Moves) -> None:
        self.moves = moves
        super().__init__(f"iterator {id(moves.member)}", words.type_of(moves.member.gives))


@register_model(_Moves)
class _MovesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Moves) -> None:
        super().__init__(manager, kind, ir.LiteralStructType(kind.form.parts))


@register_model(_MoveIterator)
class _IteratorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _MoveIterator) -> None:
        super().__init__(manager, kind, ir.LiteralStructType(kind.moves.form.parts).as_pointer())


@lower_builtin("getiter", _Moves)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Scalar:
    return cgutils.alloca_once_value(builder, values[0])


@lower_builtin("iternext", _MoveIterator)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    out, moves = Out(context, builder), signature.args[0].moves
    iterator = Value(moves.form, tuple(out.items(moves.form.parts, builder.load(values[0]))))
    item, more, rest = moves.member.within(
        out, lambda code: moves.member.advance(code, iterator)
    ).items
    builder.store(cgutils.make_anonymous_struct(builder, rest.parts), values[0])
    result.set_valid(more.scalar)
    result.yield_(_to_kernel(out, moves.member.gives, item))
