"""Compiling a game's members. Each is wrapped to give its answer in the form that kernels take."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from gamesearch.jit import machine_code
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.data import NumericData
from gamesearch.jit.numeric.exact import numbers, objects, operators, sequences, substitutes
from gamesearch.jit.numeric.exact.code import (
    Code,
    Fails,
    Value,
    blank,
    bundle,
    for_each_type,
    integer,
    known,
    make_tuple,
)
from gamesearch.jit.numeric.exact.forms import (
    BIT,
    BOOL,
    FLOAT,
    NONE,
    WIDE,
    Form,
    Known,
    Method,
    Tuple,
    form_of,
    name_of,
)
from gamesearch.jit.numeric.exact.functions import Compiled, Functions, give_back
from gamesearch.jit.numeric.reads import UNSTEADY, Read, ReadLog
from gamesearch.jit.numeric.screen import located, refuse_opcodes
from gamesearch.jit.numeric.units import (
    ITERATORS,
    KEYS,
    MOVE_LISTS,
    REQUIRED,
    SCALARS,
    Unit,
    answer_of,
)
from gamesearch.jit.readers import ABSENT
from gamesearch.jit.shapes import MAX_WIDTH, GameShapes, is_tuple_class
from gamesearch.kernel.rules import BY_PLAYER, TAKE_A_MOVE
from gamesearch.kernel.shape import Fields, Shape

_PLAIN = (int, float, bool, str, type(None), range, slice)
_MOST_READS = 5000


class RuleFunctions(Functions):
    """The module of a unit's rules. Whatever they read is recorded in `reads`."""

    def __init__(
        self, roots: Sequence[object], changed: Mapping[object, Form], all_vary: bool
    ) -> None:
        """`roots` are the objects that all reads start from.

        `changed` has the places whose numbers have changed, each with a form for all of those
        numbers. They are loaded at run time, and with `all_vary` so are all other numbers.
        """
        super().__init__()
        self.reads: list[Read] = []
        self.log = ReadLog(roots)
        self._changed, self._all_vary = changed, all_vary
        self._numbers: dict[tuple[str, int, Any], int] = {}
        self._paths: list[object] = [()]
        self._offsets: dict[int, int] = {}
        self._width = 0

    def root(self, code: Code, place: int) -> Value:
        return self._value(code, "item", 0, place)

    def linked(self) -> Any:
        """LLVM's form of the module, with the `@njit` functions that it calls."""
        for function in self.module.functions:
            if not all(block.is_terminated for block in function.blocks):  # It was refused.
                function.blocks.clear()
        module = machine_code.parse(str(self.module), shares_context=bool(self.helpers))
        for helper in self.helpers.values():
            module.link_in(helper, preserve=True)
        return module

    def read(self, code: Code, how: str, holder: object, what: Any) -> Value:
        numbers = self.log.numbers
        if id(holder) in numbers:
            what = (numbers[id(what[0])], what[1]) if how == "super" else what
            return self._value(code, how, numbers[id(holder)], what)
        is_ours = type(holder) is FunctionType and substitutes.is_substitute(holder)
        if is_ours or type(holder) in _PLAIN:
            return super().read(code, how, holder, what)
        raise Unsuitable(f"it uses `.{what}` on {type(holder).__name__}")

    def _value(self, code: Code, how: str, holder: int, what: Any, folds: bool = False) -> Value:
        """What a read gives: a constant, or numbers that are loaded at run time unless `folds`."""
        number = self._numbers.get((how, holder, what)) or self._take(how, holder, what, folds)
        read, value = self.reads[number - 1], self.log.values[number]
        if value is ABSENT:
            raise Fails
        if value is UNSTEADY:
            raise Unsuitable(f"`{what}` is not the same each time that it is read")
        if data := self.log.data.get(number):
            for place in range(len(data.classes)):
                self._value(code, "class", number, place)
            if read.form and read.is_variable:
                address = code.at(code.data, self._offsets[number])
                return code.load(data.with_classes(read.form), address, is_fixed=True)
            if data.is_large:
                raise Unsuitable("it reads a large table that has too many types in it")
        elif type(value) is MethodType:
            self._value(code, "method part", number, "__func__", folds=True)
            this = self._value(code, "method part", number, "__self__", folds)
            if not isinstance(this.form, Known):
                return Value(Method(value.__func__, this.form), this.parts)
        elif type(value) is list or is_tuple_class(type(value)):
            return self._mixed(code, number, value, folds or type(value) is list)
        return known(value)

    def _mixed(self, code: Code, number: int, items: Any, folds: bool) -> Value:
        """A list or a tuple that holds more than numbers."""
        if len(items) > MAX_WIDTH:
            raise Unsuitable("it reads a long table that holds more than numbers")
        self._value(code, "type", number, None)
        values = [self._value(code, "item", number, at, folds) for at in range(len(items))]
        return known(items) if folds else make_tuple(values, type(items))

    def _take(self, how: str, holder: int, what: Any, folds: bool) -> int:
        """Make and record a new read, and return its number."""
        if len(self.reads) == _MOST_READS:
            raise Unsuitable(f"it reads more than {_MOST_READS:,} things")
        found = self.log.take(how, holder, what)
        number = self._numbers[how, holder, what] = len(self.reads) + 1
        self._paths.append(path := (self._paths[holder], how, what))
        read = Read(how, holder, what, found)
        if isinstance(found, NumericData):
            read = read._replace(expected=found.digest, form=found.form)
            # A mask of 64 bits or more stays folded, as only then does it save overflow checks.
            varies = path in self._changed or (self._all_vary and found.form != WIDE)
            if found.form and not folds and (varies or found.is_large or how == "extent"):
                earlier = None if how == "extent" else self._changed.get(path)
                form = found.widened_form(earlier)
                read = read._replace(expected=None, form=form, is_variable=True)
                self._offsets[number] = self._width
                self._width += len(form.parts)
        self.reads.append(read)
        return number

    def _compile(self, function: FunctionType, forms: tuple[Form, ...]) -> Compiled:
        refuse_opcodes(function)
        return super()._compile(function, forms)


class UnitCompiler:
    """Compiles some members to LLVM functions, and collects the reasons why any cannot be."""

    def __init__(self, names: Sequence[str], shapes: GameShapes, functions: RuleFunctions) -> None:
        """The roots of `functions` are the members with these names, and then classes."""
        self.refusals: dict[str, str] = {}
        self._frames: dict[str, tuple[int, ...]] = {}
        self._functions, self._shapes = functions, shapes
        roots = functions.log.values[0]
        for place in range(len(names), len(roots)):
            functions.root(functions.scratch(), place)
        for place, name in enumerate(names):
            try:
                self._add(name, place)
            except Unsuitable as error:
                source = getattr(roots[place], "__func__", roots[place])
                if hasattr(source, "__code__"):
                    error = located(error, source, source.__code__.co_firstlineno)
                self.refusals[name] = str(error)
                if name in REQUIRED:
                    break

    def finish(self, is_general: bool, rules_digest: str) -> Unit:
        functions, bitcode = self._functions, b""
        if not self.refusals.keys() & REQUIRED:
            module = functions.linked()
            machine_code.tidy(module, lambda name: name.startswith("rules."))
            bitcode = module.as_bitcode()
        facts = repr((self._frames, self.refusals)).encode()
        digest = hashlib.sha256(facts + bitcode).hexdigest()
        reads = tuple(functions.reads)
        return Unit(reads, self._frames, self.refusals, bitcode, digest, is_general, rules_digest)

    def _add(self, name: str, place: int) -> None:
        takes = [self._shapes.state, self._shapes.move][: 2 if name in TAKE_A_MOVE else 1]
        try:
            form = self._define(name, list(map(form_of, takes)), partial(self._answer, name, place))
            if name in ITERATORS:
                self._define(f"{name}.next", [form], partial(self._advance, name))
                self._frames[name] = tuple(map(SCALARS.index, form.parts))
        except Fails:
            raise Unsuitable(f"`{name}` always raises an error") from None
        except Unsuitable:
            raise
        except Exception as error:  # The member is a built-in function that takes other arguments.
            raise Unsuitable(f"`{name}` is not numeric") from error

    def _define(self, name: str, takes: list[Form], emit: Callable[..., Value]) -> Form:
        """Add `rules.<name>`. A first pass finds the form of its result, or else refuses it."""
        result = emit(self._functions.scratch(), *map(blank, takes)).form
        code, arguments = self._functions.define(Compiled(f"rules.{name}", result), takes)
        give_back(code, emit(code, *arguments))
        code.builder.function.attributes.add("alwaysinline")  # This inlines only the wrapper.
        return result

    def _answer(self, name: str, place: int, code: Code, *arguments: Value) -> Value:
        value = objects.call(code, self._functions.root(code, place), arguments, {})
        if name in MOVE_LISTS:
            return sequences.start(code, value)
        if name in BY_PLAYER:
            sequences.length(code, value)  # This refuses an iterator, as `numbers_in` does.
            return sequences.start(code, value)
        if name in ("play", "without_score", *KEYS):
            role = name if name in KEYS else "state"
            return _exactly(code, value, getattr(self._shapes, role), role)
        if name == "to_move":
            return code.by_option(value, lambda player: integer(numbers.whole(code, player)))
        if name == "bounds":
            return bundle([_float(code, each) for each in sequences.unpacked(code, value, 2).items])
        return _outcome(code, value) if name == "outcome" else _float(code, value)

    def _advance(self, name: str, code: Code, iterator: Value) -> Value:
        """The next item in its shape, whether there was one, and the iterator afterwards."""
        item, more, rest = sequences.advance(code, iterator).items
        is_more, form = operators.bit_of(code, more), answer_of(name, self._shapes)
        item = code.switch(is_more, [partial(blank, form), partial(self._item, name, code, item)])
        return bundle([item, Value(BOOL, (is_more,)), code.widen(rest, iterator.form)])

    def _item(self, name: str, code: Code, item: Value) -> Value:
        if name in BY_PLAYER:
            return _float(code, item)
        if name != "chances":
            return _exactly(code, item, self._shapes.move, "move")
        event, probability = sequences.unpacked(code, item, 2).items
        return bundle([_exactly(code, event, self._shapes.move, "move"), _float(code, probability)])


@for_each_type
def _float(code: Code, value: Value) -> Value:
    return numbers.real(numbers.rounded(code, value))


@for_each_type
def _outcome(code: Code, value: Value) -> Value:
    """Whether the game is over, and its value if so."""
    if value.form == NONE:
        return blank(Tuple((BOOL, FLOAT)))
    return bundle([Value(BOOL, (BIT(1),)), _float(code, value)])


@for_each_type
def _exactly(code: Code, value: Value, shape: Shape, role: str) -> Value:
    """A value that has the shape's own types. Only a key may be of another tuple class."""
    value, wanted = numbers.checked(code, code.at_run_time(value)), form_of(shape)
    form = value.form
    if isinstance(shape, Fields) and isinstance(form, Tuple):
        if len(form.items) == len(shape.items) and (form.kind is shape.kind or role in KEYS):
            pairs = zip(value.items, shape.items, strict=True)
            return bundle([_exactly(code, *pair, role) for pair in pairs], shape.kind)
    elif form == wanted:
        if form == FLOAT:  # Which bits a NaN has is not defined.
            code.fail_if(code.builder.fcmp_unordered("uno", value.scalar, value.scalar))
        return value
    if form == NONE:
        raise Fails
    raise Unsuitable(f"its {role}s differ in type or length: {name_of(wanted)}, {name_of(form)}")
