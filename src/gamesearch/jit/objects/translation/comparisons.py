"""Comparisons, `in`, and the conditions of branches."""

import ast
import enum
import operator
from collections.abc import Callable
from typing import Any

from gamesearch.jit.objects.runtime import (
    boards,
    comparing,
    items,
    layout,
    quick_arithmetic,
    quick_items,
    quick_tests,
    sameness,
)
from gamesearch.jit.objects.translation.frame import Frame
from gamesearch.jit.objects.translation.operands import (
    Known,
    Operand,
    Pack,
    Register,
    immediate,
    is_number,
)

# Python's function, the runtime's number for it, and the predicates for machine ints and floats.
_RELATIONS: dict[type, tuple[Callable[..., Any], int, str, str]] = {
    ast.Lt: (operator.lt, layout.LT, "slt", "olt"),
    ast.LtE: (operator.le, layout.LE, "sle", "ole"),
    ast.Eq: (operator.eq, layout.EQ, "eq", "oeq"),
    ast.NotEq: (operator.ne, layout.NE, "ne", "une"),
    ast.Gt: (operator.gt, layout.GT, "sgt", "ogt"),
    ast.GtE: (operator.ge, layout.GE, "sge", "oge"),
}
_LONGEST_UNROLLED = 8


def is_plain(operand: Operand) -> bool:
    """Whether an operand is a constant with no parts that could change."""
    return isinstance(operand, Known) and type(operand.value) in (int, float, bool, str, type(None))


def parts_of(operand: Operand) -> tuple[Operand, ...] | None:
    """The items of a tuple, if the translator has them."""
    if isinstance(operand, Known) and type(operand.value) is tuple:
        return tuple(map(Known, operand.value)) if len(operand.value) <= _LONGEST_UNROLLED else None
    return operand.items if isinstance(operand, Pack) else None


class Comparisons(Frame):
    def _are_machine_numbers(self, *operands: Operand) -> bool:
        return self.is_runtime and all(is_number(self.kind(each)) for each in operands)

    def _settled(self, operand: Operand) -> Operand:
        """The operand in a form that can be used twice and still be one object."""
        return operand if isinstance(operand, Known | Register) else self.value(operand)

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
        """Branch on the truth of an expression."""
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
                self.branch_on(self.run(quick_arithmetic.has_bit, *given), yes, no)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as kind], [right]) if (
                cell := self.cell_operands(left)
            ):
                dtype = self.run(boards.cell_dtype, *cell[1:4])
                word, other = self.run(boards.cell_word, dtype, *cell), self.evaluate(right)
                relation = Known(_RELATIONS[type(kind)][1])
                self.branch_on(self.run(boards.test_word, relation, dtype, word, other), yes, no)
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
            return self._negated(self.run(quick_items.contains, right, left), kind is ast.NotIn)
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
        """Whether an operand is a constant enum member that is compared by identity."""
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
        """Equality as containers have it.

        Tuples that have not been made are compared part by part.
        """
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
            return self.run(quick_items.in_short_text, container, item)
        if parts is None:
            return self.run(quick_items.contains, container, item)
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

    def cell_operands(self, node: ast.expr) -> tuple[Operand, ...] | None:
        """The arguments of `boards.get_cell`, if this may be a cell of a NumPy board."""
        raise NotImplementedError

    def only_read(self, node: ast.expr) -> Operand:
        """Evaluate a container that is only looped over or searched, and so may be a constant."""
        raise NotImplementedError


def _is_text(operand: Operand) -> bool:
    """Whether an operand is a constant string that fits a word."""
    value = getattr(operand, "value", None)
    return type(value) is str and immediate(value) is not None
