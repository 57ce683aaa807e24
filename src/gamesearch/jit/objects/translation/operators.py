"""Operators, comparisons and tests."""

import ast
import enum
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gamesearch.jit.objects.runtime import (
    arithmetic,
    boards,
    comparing,
    items,
    layout,
    quick_tests,
    sameness,
    sequences,
    shortcuts,
)
from gamesearch.jit.objects.runtime.layout import Pointer
from gamesearch.jit.objects.translation.emitter import POINTEES
from gamesearch.jit.objects.translation.frame import Frame
from gamesearch.jit.objects.translation.operands import (
    Known,
    Operand,
    Pack,
    Register,
    immediate,
    is_number,
)

# Python's function, the runtime's, and the instructions for machine ints and floats.
_BINARY: dict[type, tuple[Callable[..., Any], Callable[..., Any], str, str]] = {
    ast.Add: (operator.add, arithmetic.add, "add", "fadd"),
    ast.Sub: (operator.sub, arithmetic.subtract, "sub", "fsub"),
    ast.Mult: (operator.mul, arithmetic.multiply, "mul", "fmul"),
    ast.Div: (operator.truediv, arithmetic.divide, "", "fdiv"),
    ast.FloorDiv: (operator.floordiv, arithmetic.floor_divide, "sdiv", ""),
    ast.Mod: (operator.mod, arithmetic.modulo, "srem", ""),
    ast.Pow: (operator.pow, arithmetic.power, "", ""),
    ast.LShift: (operator.lshift, arithmetic.shift_left, "shl", ""),
    ast.RShift: (operator.rshift, arithmetic.shift_right, "ashr", ""),
    ast.BitAnd: (operator.and_, arithmetic.bit_and, "and", ""),
    ast.BitOr: (operator.or_, arithmetic.bit_or, "or", ""),
    ast.BitXor: (operator.xor, arithmetic.bit_xor, "xor", ""),
    ast.MatMult: (operator.matmul, arithmetic.matrix_multiply, "", ""),
}
_UNARY: dict[type, tuple[Callable[..., Any], Callable[..., Any]]] = {
    ast.USub: (operator.neg, arithmetic.negate),
    ast.UAdd: (operator.pos, arithmetic.positive),
    ast.Invert: (operator.invert, arithmetic.invert),
}
_RELATIONS: dict[type, tuple[Callable[..., Any], int, str, str]] = {
    ast.Lt: (operator.lt, layout.LT, "slt", "olt"),
    ast.LtE: (operator.le, layout.LE, "sle", "ole"),
    ast.Eq: (operator.eq, layout.EQ, "eq", "oeq"),
    ast.NotEq: (operator.ne, layout.NE, "ne", "une"),
    ast.Gt: (operator.gt, layout.GT, "sgt", "ogt"),
    ast.GtE: (operator.ge, layout.GE, "sge", "oge"),
}
_WITH_FLAGS: dict[type, int] = {ast.Add: layout.ADD, ast.Sub: layout.SUB, ast.Mult: layout.MUL}
_LONGEST_UNROLLED, _LONGEST_FOLDED = 8, 256
_LARGEST_FOLDED_POWER = 4096


def is_plain(operand: Operand) -> bool:
    """Whether it is a constant with no parts that could change."""
    return isinstance(operand, Known) and type(operand.value) in (int, float, bool, str, type(None))


def parts_of(operand: Operand) -> tuple[Operand, ...] | None:
    """The items of a tuple, if the translator has them."""
    if isinstance(operand, Known) and type(operand.value) is tuple:
        return tuple(map(Known, operand.value)) if len(operand.value) <= _LONGEST_UNROLLED else None
    return operand.items if isinstance(operand, Pack) else None


class Operators(Frame):
    def binary(self, kind: type, left: Operand, right: Operand, in_place: bool = False) -> Operand:
        python, compiled, *_ = _BINARY[kind]
        if isinstance(left, Known) and isinstance(right, Known):
            are_numbers = is_number(type(left.value)) and is_number(type(right.value))
            may_explode = are_numbers and kind in (ast.Pow, ast.LShift)
            is_huge = may_explode and abs(right.value) > _LARGEST_FOLDED_POWER
            are_classes = kind is ast.BitOr and all(map(_is_class, (left.value, right.value)))
            if (are_numbers and not is_huge) or are_classes:
                with suppress(ArithmeticError, TypeError, ValueError):
                    result = python(left.value, right.value)
                    if result == result:  # Containers can tell one NaN from another.
                        return Known(result)
        if kind is ast.Mod and isinstance(left, Known) and isinstance(left.value, str):
            self.world.makes_text()
        if self.is_runtime and issubclass(self.kind(left), Pointer):
            size = int(POINTEES[self.kind(left)][0].replace("double", "i64")[1:]) // 8
            offset = self._on_machine(ast.Mult, right, Known(size))
            moved = self._on_machine(kind, Register(self.convert(left), int), offset)
            return Register(moved.name, self.kind(left))
        if self._are_machine_numbers(left, right):
            return self._on_machine(kind, left, right)
        if kind is ast.Add and self.expects_text:
            compiled = boards.add_text
        return self.run(compiled, left, right, Known(in_place))

    def _are_machine_numbers(self, *operands: Operand) -> bool:
        return self.is_runtime and all(is_number(self.kind(each)) for each in operands)

    def _on_machine(self, kind: type, left: Operand, right: Operand) -> Register:
        emit, kinds = self.code.emit, {self.kind(left), self.kind(right)}
        _, _, on_ints, on_floats = _BINARY[kind]
        if float in kinds or kind is ast.Div:
            first, second = self.convert(left, float), self.convert(right, float)
            return Register(emit(f"{on_floats} double {first}, {second}"), float)
        if kinds == {bool} and on_ints in ("and", "or"):
            first, second = self.convert(left, bool), self.convert(right, bool)
            return Register(emit(f"{on_ints} i1 {first}, {second}"), bool)
        first, second = self.convert(left, int), self.convert(right, int)
        result = emit(f"{on_ints} i64 {first}, {second}")
        if kind in (ast.FloorDiv, ast.Mod):  # The machine rounds towards zero, and Python down.
            rest = emit(f"srem i64 {first}, {second}")
            signs_differ = emit(f"icmp slt i64 {emit(f'xor i64 {rest}, {second}')}, 0")
            is_off = emit(f"and i1 {signs_differ}, {emit(f'icmp ne i64 {rest}, 0')}")
            fixed = emit(f"add i64 {result}, {second if kind is ast.Mod else -1}")
            result = emit(f"select i1 {is_off}, i64 {fixed}, i64 {result}")
        return Register(result, int)

    def visit_BinOp(self, node: ast.BinOp) -> Operand:
        if not self.is_runtime and (row := _constant_items(node)):
            return self.run(sequences.list_of, Known(row))
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        has_flag = any(isinstance(each, ast.Compare) for each in (node.left, node.right))
        if has_flag and type(node.op) in _WITH_FLAGS and not self.is_runtime:
            return self.run(shortcuts.with_flags, Known(_WITH_FLAGS[type(node.op)]), left, right)
        return self.binary(type(node.op), left, right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Operand:
        if isinstance(node.op, ast.Not):
            return self.tested(lambda yes, no: self.test(node.operand, no, yes))
        python, compiled = _UNARY[type(node.op)]
        operand = self.evaluate(node.operand)
        is_constant = isinstance(operand, Known) and type(operand.value) in (int, float)
        if isinstance(operand, Known) and is_constant and operand.value == operand.value:
            with suppress(TypeError):
                return Known(python(operand.value))
        if not self._are_machine_numbers(operand):
            return self.run(compiled, operand)
        if self.kind(operand) is float:
            return Register(self.code.emit(f"fneg double {self.convert(operand, float)}"), float)
        return self._on_machine(ast.Sub, Known(-1 if python is operator.invert else 0), operand)

    def visit_BoolOp(self, node: ast.BoolOp) -> Operand:
        ends: list[tuple[str | None, Operand]] = []
        assigned = None
        for part in node.values[:-1]:
            value, decided, rest = (
                self._settled(self.evaluate(part)),
                self.code.label(),
                self.code.label(),
            )
            self.branch_on(
                value, *((decided, rest) if isinstance(node.op, ast.Or) else (rest, decided))
            )
            ends.append((decided, value))
            self.code.block = rest
            assigned = set(self.assigned) if assigned is None else assigned
        last = self.evaluate(node.values[-1])
        self.assigned = assigned or set()
        return self.merge([*ends, (self.code.block, last)])

    def _settled(self, operand: Operand) -> Operand:
        """An operand that can be used twice and still be one object."""
        return operand if isinstance(operand, Known | Register) else self.value(operand)

    def visit_IfExp(self, node: ast.IfExp) -> Operand:
        labels = self.code.label(), self.code.label()
        self.test(node.test, *labels)
        ends, assigned = [], self.assigned
        for self.code.block, part in zip(labels, (node.body, node.orelse), strict=True):
            self.assigned = set(assigned)
            result = self.evaluate(part)
            ends.append((self.code.block, result))
        self.assigned = assigned
        return self.merge(ends)

    # Tests.

    def branch_on(self, operand: Operand, yes: str, no: str) -> None:
        if isinstance(operand, Known) and is_plain(operand):
            self.code.jump(yes if operand.value else no)
        else:
            self.code.branch(self.convert(operand, bool), yes, no, getattr(operand, "odds", 0))

    def tested(self, emit_test: Callable[[str, str], None]) -> Operand:
        """The outcome of a test as a bool."""
        yes, no = self.code.label(), self.code.label()
        emit_test(yes, no)
        return self.merge([(yes, Register("true", bool)), (no, Register("false", bool))])

    def test(self, node: ast.expr, yes: str, no: str) -> None:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.test(operand, no, yes)
            case ast.BoolOp(kind, parts):
                assigned = None
                for part in parts[:-1]:
                    rest = self.code.label()
                    self.test(part, *((yes, rest) if isinstance(kind, ast.Or) else (rest, no)))
                    self.code.block = rest
                    assigned = set(self.assigned) if assigned is None else assigned
                self.test(parts[-1], yes, no)
                self.assigned = assigned or set()
            case ast.BinOp(
                board, ast.BitAnd(), ast.BinOp(ast.Constant(1) as one, ast.LShift(), place)
            ) if type(one.value) is int and not self.is_runtime:
                given = self.evaluate(board), self.evaluate(place)
                self.branch_on(self.run(shortcuts.has_bit, *given), yes, no)
            case ast.Compare():
                self.branch_on(self.visit_Compare(node, only_tested=True), yes, no)
            case _:
                self.branch_on(self.evaluate(node), yes, no)

    def visit_Compare(self, node: ast.Compare, only_tested: bool = False) -> Operand:
        ends: list[tuple[str | None, Operand]] = []
        left, assigned = self.evaluate(node.left), None
        for kind, part in zip(node.ops, node.comparators, strict=True):
            is_last = part is node.comparators[-1]
            if isinstance(kind, ast.In | ast.NotIn) and is_last:
                result = self._negated(self._membership(left, part), isinstance(kind, ast.NotIn))
            else:
                right = self.evaluate(part) if is_last else self._settled(self.evaluate(part))
                result, left = self.compare(type(kind), left, right, only_tested), right
            assigned = set(self.assigned) if assigned is None else assigned
            if not is_last:
                failed, rest = self.code.label(), self.code.label()
                self.branch_on(result, rest, failed)
                ends.append((failed, result))
                self.code.block = rest
        self.assigned = assigned or set()
        return self.merge([*ends, (self.code.block, result)])

    def compare(self, kind: type, left: Operand, right: Operand, only_tested: bool) -> Operand:
        if kind in (ast.Is, ast.IsNot):
            return self._negated(self._identity(left, right), kind is ast.IsNot)
        if kind in (ast.In, ast.NotIn):
            return self._negated(self.run(shortcuts.contains, right, left), kind is ast.NotIn)
        _, relation, on_ints, on_floats = _RELATIONS[kind]
        if self._are_machine_numbers(left, right):
            common = float if float in (self.kind(left), self.kind(right)) else int
            how = f"fcmp {on_floats} double" if common is float else f"icmp {on_ints} i64"
            first, second = self.convert(left, common), self.convert(right, common)
            return Register(self.code.emit(f"{how} {first}, {second}"), bool)
        if kind in (ast.Eq, ast.NotEq) and parts_of(left) and parts_of(right):
            return self._negated(self._same(left, right), kind is ast.NotEq)
        if kind not in (ast.Eq, ast.NotEq) and only_tested and any(map(_is_text, (left, right))):
            return self.run(quick_tests.test_text, Known(relation), left, right)
        if kind in (ast.Eq, ast.NotEq) and only_tested:
            for value, member in ((left, right), (right, left)):
                if self._is_plain_member(member):
                    given = Known(relation), value, member, Known(value is left)
                    return self.run(quick_tests.test_against_member, *given)
        if kind in (ast.Eq, ast.NotEq) and only_tested and self.expects_array:
            return self.run(boards.test_cell, Known(relation), left, right)
        return self.run(
            comparing.test if only_tested else comparing.compare, Known(relation), left, right
        )

    def _is_plain_member(self, operand: Operand) -> bool:
        kind = type(getattr(operand, "value", None))
        if not issubclass(kind, enum.Enum) or issubclass(kind, enum.Flag):
            return False
        methods = (self.world.find(kind, name) for name in ("__eq__", "__ne__"))
        return all(found and found.owner is object for found in methods)

    def _negated(self, result: Operand, negate: bool) -> Operand:
        if not negate:
            return result
        return Register(self.code.emit(f"xor i1 {self.convert(result, bool)}, true"), bool)

    def _identity(self, left: Operand, right: Operand) -> Operand:
        by_value = (int, float, str, bytes, tuple, frozenset)
        if self.is_runtime or any(
            isinstance(each, Known) and type(each.value) not in by_value for each in (left, right)
        ):
            first, second = self.convert(left), self.convert(right)
            return Register(self.code.emit(f"icmp eq i64 {first}, {second}"), bool)
        return self.run(sameness.identical, left, right)

    def _same(self, left: Operand, right: Operand) -> Operand:
        firsts, seconds = parts_of(left), parts_of(right)
        if not firsts or not seconds or len(firsts) != len(seconds):
            return self.run(comparing.same, left, right)

        def emit_test(yes: str, no: str) -> None:
            for first, second in zip(firsts, seconds, strict=True):
                self.code.leave_if(
                    self.convert(self._negated(self._same(first, second), True), bool), no
                )
            self.code.jump(yes)

        return self.tested(emit_test)

    def _membership(self, item: Operand, node: ast.expr) -> Operand:
        if bounds := self.range_bounds(node):
            return self.run(items.range_contains, *bounds, item)
        container = self.only_read(node)
        parts = parts_of(container)
        if _is_text(container):
            return self.run(shortcuts.in_short_text, container, item)
        if parts is None:
            return self.run(shortcuts.contains, container, item)
        wanted = item if all(map(parts_of, parts)) else self._settled(item)

        def emit_test(yes: str, no: str) -> None:
            for part in parts:
                self.code.leave_if(self.convert(self._same(part, wanted), bool), yes)
            self.code.jump(no)

        return self.tested(emit_test)

    def range_bounds(self, node: ast.expr) -> list[Operand] | None:
        """The start, stop and step, if this is a plain call of `range`."""
        match node:
            case ast.Call(ast.Name("range"), arguments, []) if 1 <= len(arguments) <= 3:
                if self.scope.holder_of("range") or any(
                    isinstance(a, ast.Starred) for a in arguments
                ):
                    return None
                if getattr(self.look_up("range"), "value", None) is not range:
                    return None
                given = [self.evaluate(argument) for argument in arguments]
                bounds = [Known(0), *given, Known(1)] if len(given) == 1 else [*given, Known(1)][:3]
                return [Register(self.convert(bound, int), int) for bound in bounds]
        return None

    def only_read(self, node: ast.expr) -> Operand:
        """A container that is only looped over or searched."""
        raise NotImplementedError


def _is_text(operand: Operand) -> bool:
    """Whether it is a constant string that fits a word."""
    value = getattr(operand, "value", None)
    return type(value) is str and immediate(value) is not None


def _constant_items(node: ast.expr) -> tuple[object, ...] | None:
    """The items of a list such as `[4] * 6 + [0]`."""
    match node:
        case ast.List(parts) if all(isinstance(each, ast.Constant) for each in parts):
            return tuple(map(ast.literal_eval, parts))
        case ast.BinOp(left, ast.Mult(), ast.Constant(int(count))) if count <= _LONGEST_FOLDED:
            row = _constant_items(left)
            return row * count if row and len(row) * count <= _LONGEST_FOLDED else None
        case ast.BinOp(left, ast.Add(), right):
            first, second = _constant_items(left), _constant_items(right)
            return first + second if first and second else None
    return None


def _is_class(value: object) -> bool:
    return value is None or isinstance(value, type | type(int | str))
