"""The lowest layer of the translator: failure, calls, conversions between kinds, and memory.

Code *fails* when it raises an exception or gives up. Either way it jumps to `handler`.
"""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from gamesearch.bits import wrap
from gamesearch.jit.objects.runtime import calls, layout, memory, sequences, values
from gamesearch.jit.objects.runtime.layout import Context, Pointer, Struct
from gamesearch.jit.objects.runtime.primitives import Word, context
from gamesearch.jit.objects.translation import ir
from gamesearch.jit.objects.translation.operands import (
    Arguments,
    Kind,
    Known,
    Method,
    Operand,
    Pack,
    Register,
    immediate,
    is_number,
    kind_for,
)
from gamesearch.jit.objects.translation.reads import Read
from gamesearch.jit.objects.translation.routines import Routine
from gamesearch.jit.objects.translation.tables import Fact, Rows

if TYPE_CHECKING:
    from gamesearch.jit.objects.translation.world import ClosedWorld


class Emitter:
    def __init__(self, world: "ClosedWorld", routine: Routine) -> None:
        self.world, self.routine = world, routine
        self.is_runtime = routine.is_runtime
        self.expects_text = world.has_text_board and not self.is_runtime
        self.expects_array = world.has_array_board and not self.is_runtime
        self.code = ir.Code()
        self.exit = self.handler = self.code.label()
        """Where a failure leaves the function, and where one goes from here."""
        self.can_fail = False
        self.line = 0
        self.depth = "%depth" if routine.is_inline else self.code.emit("add i64 %depth, 1")
        self.site = self.code.slot()
        self._failures: dict[tuple[int, str], str] = {}

    def call(self, callee: Operand, arguments: Arguments) -> Operand:
        raise NotImplementedError

    # Failure.

    def failure(self) -> str:
        """The block to go to on failing here. In users' code, that block records the line."""
        self.can_fail = True
        site = self.world.site(self.routine, self.line)
        if not site:
            return self.handler
        if (site, self.handler) not in self._failures:
            with self.aside() as label:
                self._failures[site, self.handler] = label
                self.code.store(str(site), self.site)
                self.code.jump(self.handler)
        return self._failures[site, self.handler]

    @contextmanager
    def aside(self) -> Iterator[str]:
        """Write a separate block, and then go on where the code was."""
        before, self.code.block = self.code.block, self.code.label()
        yield self.code.block
        self.code.block = before

    def give_up(self, reason: str, culprit: Operand | None = None) -> Operand:
        """Leave the call to Python. What is translated after this is never reached."""
        if reason:
            text = self.code.emit(f"ptrtoint ptr {self.world.module.string(reason)} to i64")
            self.set_field(Known(context), "reason", Register(text, int))
            self.set_field(Known(context), "culprit", culprit or Known(Word(0)))
        self.set_field(Known(context), "error", Known(Word(0)))
        self.code.jump(self.failure())
        return Register(str(layout.NONE))

    def give_up_if(self, condition: str, reason: str) -> None:
        with self.aside() as label:
            self.give_up(reason)
        self.code.leave_if(condition, label, unlikely=True)

    def refuse_change(self) -> None:
        """Emit the refusal for rules that change a constant."""
        self.run(memory.refuse_change)

    # Calls of compiled functions.

    def run(self, function: Callable[..., Any], *operands: Operand) -> Operand:
        """Call a function of the runtime."""
        return self.call(Known(function), Arguments(operands))

    def call_symbol(self, symbol: str, words: Iterable[str], callee: Routine | None = None) -> str:
        given = ", ".join(["ptr %context", f"i64 {self.depth}", *(f"i64 {w}" for w in words)])
        emit = self.code.emit
        if callee and callee.is_inline:
            word = emit(f"call i64 {symbol}(ptr %callee_failed, {given})")
            failed = emit("load i1, ptr %callee_failed") if callee.can_fail else ""
        else:
            outcome = emit(f"call {ir.OUTCOME} {symbol}({given})")
            word, failed = (emit(f"extractvalue {ir.OUTCOME} {outcome}, {at}") for at in (0, 1))
        if failed:
            self.code.leave_if(failed, self.failure(), unlikely=True)
        return word

    # Conversions.

    def kind(self, operand: Operand) -> Kind:
        if isinstance(operand, Register):
            return operand.kind
        if isinstance(operand, Known) and self.is_runtime and is_number(type(operand.value)):
            return type(operand.value)
        return Context if isinstance(operand, Known) and operand.value is context else object

    def convert(self, operand: Operand, kind: Kind = object) -> str:
        """The IR of an operand as a kind: a double, an i1, or else an i64."""
        if isinstance(operand, Known):
            return self._constant(operand.value, kind)
        if not isinstance(operand, Register):
            return self.convert(self._made(operand), kind)
        emit, name, given = self.code.emit, operand.name, operand.kind
        is_address = issubclass(given, Pointer) or issubclass(kind, Pointer)
        if given is kind or is_address or not (is_number(given) or is_number(kind)):
            return name
        if kind is bool:
            if is_number(given):
                return emit(
                    f"icmp ne i64 {name}, 0" if given is int else f"fcmp une double {name}, 0.0"
                )
            return self.convert(self.call(Known(bool), Arguments((operand,))), bool)
        if not is_number(given):
            return self.convert(
                self.run(values.as_index if kind is int else values.as_float, operand), kind
            )
        if kind is int:
            assert given is bool, f"{self.routine.symbol}:{self.line} makes an int of a float"
            return emit(f"zext i1 {name} to i64")
        if kind is float:
            return emit(f"sitofp i64 {self.convert(operand, int)} to double")
        if given is bool:
            return emit(f"select i1 {name}, i64 {layout.TRUE}, i64 {layout.FALSE}")
        if given is int:
            return emit(f"or disjoint i64 {emit(f'shl nsw i64 {name}, 1')}, 1")
        return self.convert(self.run(values.new_float, operand))

    def _constant(self, value: Any, kind: Kind) -> str:
        if (
            is_number(kind)
            and is_number(type(value))
            and (kind is not int or type(value) is not float)
        ):
            if kind is float:
                return f"0x{struct.pack('>d', value).hex()}"
            if kind is bool:
                return "true" if value else "false"
            if self.is_runtime or immediate(value) is not None:
                return str(wrap(value))
        word = immediate(value)
        if word is None and self.is_runtime and type(value) is float:
            made: Operand = self.run(values.new_float, Known(value))
        elif word is None and self.is_runtime and type(value) is tuple:
            made = Pack(tuple(map(Known, value)))
        elif word is None:
            made = self._from_table(value)
            if type(value) in (list, tuple):
                self.run(sequences.assume_row, made, Known(-1))
            tag = self.code.emit(f"and i64 {self.convert(made)}, 7")
            self.code.do(f"call void @llvm.assume(i1 {self.code.emit(f'icmp eq i64 {tag}, 0')})")
        else:
            made = Register(str(word))
        return self.convert(made, kind)

    def _from_table(self, constant: object) -> Register:
        number = Context.WORDS + self.world.constant(constant)
        place = self.code.emit(f"getelementptr inbounds i64, ptr %context, i64 {number}")
        return Register(self.code.emit(f"load i64, ptr {place}, !invariant.load !{{}}"))

    def operand(self, read: Read) -> Operand:
        """What a read gave: as a constant if it is folded, or else loaded at run time."""
        return Known(read.value) if read.is_folded else self._from_table(read)

    def read_or_take(self, reader: Callable[..., object], holder: object, *given: object) -> Read:
        """A recorded read; but the runtime's own names never change, so they need no guard."""
        if self.is_runtime:
            return Read(reader, holder, given, reader(holder, *given), is_folded=True)
        return self.world.read(reader, holder, *given)

    def _made(self, operand: Operand) -> Operand:
        """Allocate the tuple or the bound method that an operand has put off making."""
        if isinstance(operand, Pack):
            return self.filled(
                self.run(sequences.new_tuple, Known(len(operand.items))), operand.items
            )
        if isinstance(operand, Method):
            return self.run(calls.bound_method, Known(operand.function), operand.first)
        return self.give_up("it keeps the result of super()")

    def filled(self, row: Operand, items: Iterable[Operand]) -> Register:
        """A new list or tuple, with its items set."""
        made = Register(self.convert(row), layout.Tuple)
        start = self.field(made, "at")
        for place, item in enumerate(items):
            self.set_item(start, Known(place), item)
        return Register(made.name)

    def value(self, operand: Operand) -> Register:
        """An operand as a tagged word."""
        return Register(self.convert(operand))

    def word(self, operand: Operand, kind: Kind = object) -> str:
        """As `convert`, but always an i64: the form in slots, fields and calls."""
        converted = self.convert(operand, kind)
        if kind is float:
            return self.code.emit(f"bitcast double {converted} to i64")
        return self.code.emit(f"zext i1 {converted} to i64") if kind is bool else converted

    def from_word(self, word: str, kind: Kind = object) -> Register:
        if kind is float:
            word = self.code.emit(f"bitcast i64 {word} to double")
        elif kind is bool:
            word = self.code.emit(f"trunc nuw i64 {word} to i1")
        return Register(word, kind)

    def item_fact(self, container: Operand) -> Fact:
        """What is known of every item of a container."""
        if isinstance(container, Known) and not self.is_runtime:
            rows = self.world.fact_about(container.value)
        else:
            rows = getattr(container, "fact", None)
        return rows.item if isinstance(rows, Rows) else None

    def described(self, item: Operand, fact: Fact) -> Operand:
        """An item, with what is known of it passed on to LLVM."""
        if fact is None:
            return item
        if not isinstance(fact, Rows):
            return Register(self.code.emit(f"or i64 {self.convert(item)}, 1"))
        self.run(sequences.assume_row, item, Known(-1 if fact.length is None else fact.length))
        return Register(self.convert(item), fact=fact)

    def is_missing(self, operand: Operand) -> str:
        return self.code.emit(f"icmp eq i64 {self.convert(operand)}, 0")

    # Memory.

    def _field_place(self, holder: Operand, name: str) -> tuple[str, Kind, str]:
        struct_kind = self.kind(holder)
        assert issubclass(struct_kind, Struct)
        number, annotation = struct_kind.FIELDS[name]
        start, tag = "%context", ""
        if struct_kind is not Context:
            start, tag = (
                self.code.emit(f"inttoptr i64 {self.convert(holder)} to ptr"),
                ir.alias_tag(name),
            )
        place = self.code.emit(f"getelementptr inbounds i64, ptr {start}, i64 {number}")
        return place, kind_for(annotation), tag

    def field(self, holder: Operand, name: str) -> Register:
        place, kind, tag = self._field_place(holder, name)
        return self.from_word(self.code.emit(f"load i64, ptr {place}{tag}"), kind)

    def set_field(self, holder: Operand, name: str, value: Operand) -> None:
        place, kind, tag = self._field_place(holder, name)
        self.code.do(f"store i64 {self.word(value, kind)}, ptr {place}{tag}")

    def _item_place(self, row: Register, index: Operand) -> tuple[str, str, Kind]:
        item_type, kind = POINTEES[row.kind]
        start, offset = self.code.emit(f"inttoptr i64 {row.name} to ptr"), self.convert(index, int)
        place = self.code.emit(f"getelementptr inbounds {item_type}, ptr {start}, i64 {offset}")
        return place + (ir.alias_tag("item") if kind is object else ""), item_type, kind

    def item(self, row: Register, index: Operand) -> Register:
        place, item_type, kind = self._item_place(row, index)
        item = self.code.emit(f"load {item_type}, ptr {place}")
        if item_type in ("i8", "i32"):
            item = self.code.emit(f"zext {item_type} {item} to i64")
        return Register(item, kind)

    def set_item(self, row: Register, index: Operand, value: Operand) -> None:
        item = self.convert(value, POINTEES[row.kind][1])
        place, item_type, _ = self._item_place(row, index)
        if item_type in ("i8", "i32"):
            item = self.code.emit(f"trunc i64 {item} to {item_type}")
        self.code.do(f"store {item_type} {item}, ptr {place}")

    # Control flow.

    def merge(self, ends: Sequence[tuple[str | None, Operand]]) -> Operand:
        """Join the branches that end in these blocks with these results."""
        ends = [(block, result) for block, result in ends if block]
        if len(ends) <= 1:
            self.code.block, result = ends[0] if ends else (None, Register(str(layout.NONE)))
            return result
        kinds = {
            self.kind(r) for _, r in ends if not (isinstance(r, Known) and type(r.value) is Word)
        }
        kind = kinds.pop() if len(kinds) == 1 else object
        slot, joined = self.code.slot(), self.code.label()
        for self.code.block, result in ends:
            self.code.store(self.word(result, kind), slot)
            self.code.jump(joined)
        self.code.start(joined)
        return self.from_word(self.code.load(slot), kind)


POINTEES: dict[Kind, tuple[str, Kind]] = {
    Pointer: ("i8", int),
    layout.Bytes: ("i8", int),
    layout.HalfWords: ("i32", int),
    layout.Words: ("i64", int),
    layout.Floats: ("double", float),
    layout.Values: ("i64", object),
}
