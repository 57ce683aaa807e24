"""Assignment, in all its forms, and `del`."""

import ast

from gamesearch.jit.objects.runtime import items, iteration, layout
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.comparisons import parts_of
from gamesearch.jit.objects.translation.counting import Counting
from gamesearch.jit.objects.translation.operands import (
    Known,
    Operand,
    Pack,
    Register,
    kind_for,
)
from gamesearch.jit.objects.translation.scopes import Variable


class Assignments(Counting):
    def visit_Assign(self, node: ast.Assign) -> None:
        match node:
            case ast.Assign(
                [target], ast.BinOp(ast.Name() | ast.Attribute() as old, ast.Add(), more)
            ):
                if ast.unparse(target) == ast.unparse(old) and self.counted(target, more):
                    return
        value = self.evaluate(node.value)
        if len(node.targets) > 1 and not isinstance(value, Known | Register):
            value = self.value(value)
        for target in node.targets:
            self.assign(target, value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if self.is_runtime and isinstance(node.target, ast.Name):
            variable = self.scope.names[node.target.id]
            assert isinstance(variable, Variable)
            annotation = eval(ast.unparse(node.annotation), self.routine.home.__globals__)
            variable.kind, variable.is_declared = kind_for(annotation), True
        if node.value:
            self.assign(node.target, self.evaluate(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        def updated(old: Operand) -> Operand:
            return self.binary(type(node.op), old, self.evaluate(node.value), in_place=True)

        if isinstance(node.op, ast.Add) and self.counted(node.target, node.value):
            return
        match node.target:
            case ast.Name(name):
                self.bind(name, updated(self.look_up(name)))
            case ast.Attribute(value, name):
                holder, name = self.evaluate(value), self.mangled(name)
                self.set_attribute(holder, name, updated(self.attribute(holder, name)))
            case ast.Subscript(value, index_node):
                container, index = self.evaluate(value), self.evaluate(index_node)
                index = self.value(index) if isinstance(index, Pack) else index
                self._put(container, index, updated(self.subscript(container, index)))

    def bind(self, name: str, value: Operand) -> None:
        scope = self.scope.holder_of(name)
        variable = scope.names[name] if scope else None
        if isinstance(variable, Variable):
            self.write(variable, value)
        else:
            self.refuse_change()

    def assign(self, target: ast.expr, value: Operand) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value)
            case ast.Attribute(holder, name):
                self.set_attribute(self.evaluate(holder), self.mangled(name), value)
            case ast.Subscript(container, index):
                self._put(self.evaluate(container), self.evaluate(index), value)
            case ast.Starred(inner):
                self.assign(inner, value)
            case ast.Tuple(targets) | ast.List(targets):
                stars = [at for at, each in enumerate(targets) if isinstance(each, ast.Starred)]
                for each, part in zip(
                    targets, self.unpacked(value, len(targets), stars), strict=True
                ):
                    self.assign(each, part)

    def unpacked(self, value: Operand, count: int, stars: list[int]) -> list[Operand]:
        parts = parts_of(value)
        if parts is not None and len(parts) == count and not stars:
            return list(parts)
        if stars:
            row = self.run(
                iteration.unpack_starred, value, Known(stars[0]), Known(count - stars[0] - 1)
            )
        else:
            row = self.run(iteration.unpack, value, Known(count))
        fact = None if stars else self.item_fact(value)
        return [
            self.described(self.run(iteration.item_of, row, Known(at)), fact) for at in range(count)
        ]

    def _put(self, container: Operand, index: Operand, value: Operand) -> None:
        if isinstance(container, Register) and issubclass(container.kind, layout.Pointer):
            self.set_item(container, index, value)
        else:
            self.run(items.put, container, index, value)

    def visit_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            match target:
                case ast.Subscript(container, index):
                    self.run(items.delete, self.evaluate(container), self.evaluate(index))
                case ast.Attribute(holder, name):
                    self.delete_attribute(self.evaluate(holder), self.mangled(name))
                case ast.Name(name):
                    self.look_up(name)
                    self.bind(name, Known(MISSING))
                case ast.Tuple(inner) | ast.List(inner):
                    self.visit_Delete(ast.Delete(inner))
                case _:
                    self.give_up(f"it uses `del {ast.unparse(target)}`")
