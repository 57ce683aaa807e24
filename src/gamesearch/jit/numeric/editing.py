"""Small tools for rewriting numba's IR."""

from collections.abc import Iterator
from typing import Any

from numba.core import ir

from gamesearch.jit.numeric.constants import Held, constant

Statement = Any
Variable = Any


class Editor:
    def __init__(self, function_ir: Any) -> None:
        self.blocks = function_ir.blocks
        self.scope = next(iter(self.blocks.values())).scope

    def statements(self) -> Iterator[tuple[Any, Statement]]:
        """Each statement with its block. The blocks may be edited meanwhile."""
        for block in list(self.blocks.values()):
            for statement in list(block.body):
                yield block, statement

    def definitions(self) -> dict[str, Any]:
        """The right-hand side of each variable that is assigned in one place only."""
        found: dict[str, list[Any]] = {}
        for _, statement in self.statements():
            if isinstance(statement, ir.Assign):
                found.setdefault(statement.target.name, []).append(statement.value)
        return {name: values[0] for name, values in found.items() if len(values) == 1}

    def assign(self, body: list[Statement], value: Any, at: Statement | None = None) -> Variable:
        """Put `value` in a new variable, at the end of `body` or before the statement `at`."""
        variable = self.scope.redefine("$made", value.loc)
        place = len(body) if at is None else position(body, at)
        body.insert(place, ir.Assign(value, variable, value.loc))
        return variable

    def call(self, body: list[Statement], function: Any, arguments: Any, at: Statement) -> Any:
        """The expression `function(*arguments)`, for use in or before the statement `at`."""
        callee = self.assign(body, ir.Global("function", Held(constant(function)), at.loc), at)
        return ir.Expr.call(callee, list(arguments), (), at.loc)


def position(body: list[Statement], statement: Statement) -> int:
    return next(place for place, each in enumerate(body) if each is statement)


def is_expression(value: Any, *operations: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in operations


def read_by(statement: Statement) -> list[Variable]:
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    value = statement.value
    if isinstance(value, ir.Var):
        return [value]
    return list(value.list_vars()) if isinstance(value, ir.Inst) else []
