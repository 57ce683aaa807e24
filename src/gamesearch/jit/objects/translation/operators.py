"""Arithmetic and logical operators."""

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gamesearch.jit.objects.runtime import (
    arithmetic,
    boards,
    layout,
    quick_arithmetic,
    sequences,
)
from gamesearch.jit.objects.runtime.layout import Pointer
from gamesearch.jit.objects.translation.comparisons import Comparisons
from gamesearch.jit.objects.translation.emitter import POINTEES
from gamesearch.jit.objects.translation.operands import (
    Known,
    Operand,
    Register,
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
_WITH_FLAGS: dict[type, int] = {ast.Add: layout.ADD, ast.Sub: layout.SUB, ast.Mult: layout.MUL}
_LONGEST_FOLDED = 256
_LARGEST_FOLDED_POWER = 4096


class Operators(Comparisons):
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
        match node:
            case ast.BinOp(ast.BinOp(head, ast.Add(), ast.Tuple() as middle), ast.Add(), tail):
                given = self.value(self.evaluate(head)), self.value(self.evaluate(middle))
                begun = self.run(quick_arithmetic.add_unless_tuple, *given)
                return self.run(quick_arithmetic.add_third, begun, *given, self.evaluate(tail))
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        has_flag = any(isinstance(each, ast.Compare) for each in (node.left, node.right))
        if has_flag and type(node.op) in _WITH_FLAGS and not self.is_runtime:
            return self.run(
                quick_arithmetic.with_flags, Known(_WITH_FLAGS[type(node.op)]), left, right
            )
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
