"""Names, displays, subscripts and f-strings."""

import ast
from typing import Any

from gamesearch.jit.objects.runtime import (
    boards,
    dicts,
    formatting,
    items,
    quick_arithmetic,
    quick_items,
    sequences,
    sets,
    text,
)
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.comparisons import is_plain
from gamesearch.jit.objects.translation.intrinsics import Intrinsics
from gamesearch.jit.objects.translation.operands import (
    NOTHING,
    Known,
    Operand,
    Pack,
    Register,
)
from gamesearch.jit.objects.translation.source import codes_in


class Expressions(Intrinsics):
    def evaluate(self, node: ast.expr) -> Operand:
        visit = getattr(self, f"visit_{type(node).__name__}", None)
        if visit is None:
            return self.give_up(f"it uses `{ast.unparse(node)[:40]}` as a value")
        outer, self.line = self.line, node.lineno
        result: Operand = visit(node)
        self.line = outer
        return result

    def visit_Constant(self, node: ast.Constant) -> Operand:
        return Known(node.value)

    def visit_Name(self, node: ast.Name) -> Operand:
        return self.look_up(node.id)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Operand:
        value = self.evaluate(node.value)
        value = value if isinstance(value, Known | Register) else self.value(value)
        self.assign(node.target, value)
        return value

    def visit_Lambda(self, node: ast.Lambda) -> Operand:
        return self.closure(node)

    def visit_Tuple(self, node: ast.Tuple) -> Operand:
        if any(isinstance(each, ast.Starred) for each in node.elts):
            return self.run(sequences.frozen, self.display(node.elts))
        return self._packed([self.evaluate(each) for each in node.elts])

    def _packed(self, parts: list[Operand]) -> Operand:
        """A tuple of these parts, which is not made until it is needed."""
        constants = [part.value for part in parts if isinstance(part, Known)]
        return Known(tuple(constants)) if len(constants) == len(parts) else Pack(tuple(parts))

    def visit_List(self, node: ast.List) -> Operand:
        return self.display(node.elts)

    def visit_Set(self, node: ast.Set) -> Operand:
        if len(node.elts) > 2 and (constant := self._frozen_literal(node)):
            return self.run(sets.set_of, constant)
        if not any(isinstance(each, ast.Starred) for each in node.elts):
            members = [self.value(self.evaluate(each)) for each in node.elts]
            made = self.value(self.run(sets.empty))
            for member in members:
                self.run(sets.add, made, member)
            return made
        made = self.value(self.run(sets.empty))
        for each in node.elts:
            if isinstance(each, ast.Starred):
                self.run(sets.update, made, self.evaluate(each.value))
            else:
                self.run(sets.add, made, self.evaluate(each))
        return made

    def _frozen_literal(self, node: ast.Set) -> Known | None:
        """The frozenset that Python made of a literal, whose order may differ from a new set's."""
        literal = (ast.Set, ast.Constant, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.Load)
        if not all(
            isinstance(each, (*literal, ast.unaryop, ast.operator)) for each in ast.walk(node)
        ):
            return None
        try:
            members = eval(compile(ast.Expression(node), "", "eval"), {})
        except (ArithmeticError, TypeError, ValueError):
            return None
        for code in codes_in(self.routine.home.__code__):
            for constant in code.co_consts:
                if type(constant) is frozenset and set(map(repr, constant)) == set(
                    map(repr, members)
                ):
                    return Known(constant)
        return None

    def only_read(self, node: ast.expr) -> Operand:
        if isinstance(node, ast.List) and not any(isinstance(e, ast.Starred) for e in node.elts):
            return self._packed([self.evaluate(each) for each in node.elts])
        return (isinstance(node, ast.Set) and self._frozen_literal(node)) or self.evaluate(node)

    def visit_Dict(self, node: ast.Dict) -> Operand:
        keys = {key.value: None for key in node.keys if isinstance(key, ast.Constant)}
        if keys and len(keys) == len(node.keys) and not self.is_runtime:
            values = [self.value(self.evaluate(each)) for each in node.values]
            copy = self.value(self.run(dicts.copy, Known(keys)))
            for number, each in enumerate(values):
                self.run(dicts.set_value, copy, Known(number), each)
            return copy
        made = self.value(self.run(dicts.empty))
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                self.run(dicts.merge, made, self.evaluate(value))
            else:
                self.run(dicts.set_item, made, self.evaluate(key), self.evaluate(value))
        return made

    def visit_Slice(self, node: ast.Slice) -> Operand:
        return self.run(items.new_slice, *self._slice_parts(node))

    def _slice_parts(self, node: ast.Slice) -> list[Operand]:
        return [
            self.evaluate(part) if part else NOTHING for part in (node.lower, node.upper, node.step)
        ]

    def cell_operands(self, node: ast.expr) -> tuple[Operand, ...] | None:
        match node if self.expects_array else None:
            case ast.Subscript(ast.Subscript(rows, row), column) if _are_single(row, column):
                table, down = (self.value(self.evaluate(each)) for each in (rows, row))
                begun = self.run(boards.row_unless_grid, table, down)
                return begun, table, down, self.value(self.evaluate(column)), Known(False)
            case ast.Subscript(rows, ast.Tuple([row, column])) if _are_single(row, column):
                given = [self.value(self.evaluate(each)) for each in (rows, row, column)]
                return Known(MISSING), *given, Known(True)
        return None

    def visit_Subscript(self, node: ast.Subscript) -> Operand:
        if cell := self.cell_operands(node):
            return self.run(boards.get_cell, *cell)
        match node:
            case ast.Subscript(ast.Subscript(rows, row), ast.Name() | ast.Constant() as column):
                if not (self.is_runtime or isinstance(row, ast.Slice)):
                    # An array then need not make a view of the row.
                    table, down, across = map(self.evaluate, (rows, row, column))
                    if self.item_fact(table):
                        return self.subscript(self.subscript(table, down), across)
                    return self.run(quick_items.get_nested, table, down, across)
        container = self._only_looked_up(node.value)
        if isinstance(node.slice, ast.Slice):
            start, stop, step = self._slice_parts(node.slice)
            if node.slice.step or self.is_runtime:
                return self.run(items.get_slice, container, start, stop, step)
            return self.run(items.get_part, container, start, stop)
        return self.subscript(container, self.evaluate(node.slice))

    def _only_looked_up(self, node: ast.expr) -> Operand:
        """A literal table of constants need not be made afresh for each look-up."""
        if not isinstance(node, ast.Dict) or not all(node.keys):
            return self.evaluate(node)
        nodes = zip(node.keys, node.values, strict=True)
        pairs: list[Any] = [
            (self.evaluate(key), self.evaluate(value)) for key, value in nodes if key
        ]
        if all(is_plain(key) and isinstance(value, Known) for key, value in pairs):
            return Known({key.value: value.value for key, value in pairs})
        made = self.value(self.run(dicts.empty))
        for pair in pairs:
            self.run(dicts.set_item, made, *pair)
        return made

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Operand:
        parts = [self.evaluate(part) for part in node.values] or [Known("")]
        if len(parts) == 1:
            return parts[0]
        if len(parts) == 2:
            return self.run(quick_arithmetic.add, *parts, Known(False))
        return self.run(text.join, Known(""), Pack(tuple(parts)))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Operand:
        self.world.makes_text()
        value = self.evaluate(node.value)
        if node.conversion == ord("a"):
            return self.give_up("it uses `!a` in an f-string")
        if node.conversion >= 0:
            value = self.run(
                formatting.str_of if node.conversion == ord("s") else formatting.repr_of, value
            )
        spec = self.evaluate(node.format_spec) if node.format_spec else Known("")
        return self.run(formatting.field, value, spec)


def _are_single(*indexes: ast.expr) -> bool:
    """Whether each index may name a single place on one axis."""
    return not any(isinstance(each, ast.Slice | ast.Tuple | ast.Starred) for each in indexes)
