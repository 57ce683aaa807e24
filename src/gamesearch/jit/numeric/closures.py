"""Lambdas, comprehensions and inner functions become functions of the variables they capture."""

import inspect
from types import CellType, FunctionType
from typing import Any

from numba.core import ir

from gamesearch.jit.numeric.bytecode import Routine
from gamesearch.jit.numeric.calls import Primitive, plain, taking
from gamesearch.jit.numeric.editing import Editor, Statement, is_expression, position, read_by
from gamesearch.jit.numeric.kinds import binding

_CONSUMERS = {any: any, all: all, sum: sum, list: list, tuple: list}


def lift_closures(editor: Editor, outer: FunctionType) -> None:
    definitions = editor.definitions()
    for block, statement in list(editor.expressions("make_function")):
        made, name = statement.value, statement.target.name
        cells = tuple(CellType(None) for _ in made.code.co_freevars)
        function = FunctionType(made.code, outer.__globals__, closure=cells)
        is_generator = inspect.isgeneratorfunction(function)
        consumer = _absorb_consumer(editor, definitions, name) if is_generator else None
        binder = _binder(Routine(function, captures=True, consumer=consumer))
        items = definitions[made.closure.name].items if made.closure else []
        captured = [_source(definitions, item) for item in items]

        statement.value = editor.call(block.body, binder, captured, statement)
        if name in definitions and not statement.target.is_temp:
            # A named function sees its variables as they are when it is called.
            for user_block, user in list(editor.statements()):
                if any(variable.name == name for variable in read_by(user)):
                    again = editor.call(user_block.body, binder, captured, user)
                    rebinding = ir.Assign(again, statement.target, user.loc)
                    user_block.body.insert(position(user_block.body, user), rebinding)


def _binder(routine: Routine) -> Primitive:
    def typed(session: Any, *captured: Any) -> Any:
        kinds = [plain(kind) for kind in captured]
        return taking(binding(routine, *kinds), captured, kinds)

    return Primitive(typed)


def _source(definitions: dict[str, Any], variable: Any) -> Any:
    value = definitions.get(variable.name)
    return value if variable.is_temp and isinstance(value, ir.Var) else variable


def _absorb_consumer(editor: Editor, definitions: dict[str, Any], name: str) -> Any:
    """For `any(x for ...)` and its like, drop the outer call; the generator will do its work."""
    statement: Statement
    for _, statement in editor.expressions("call"):
        call = statement.value
        callee = definitions.get(call.func.name)
        if len(call.args) != 1 or call.kws or not isinstance(callee, ir.Global):
            continue
        inner: Any = definitions.get(call.args[0].name)
        if is_expression(inner, "call") and inner.func.name == name and inner.func.is_temp:
            consumer = next((new for old, new in _CONSUMERS.items() if old is callee.value), None)
            if consumer and call.args[0].is_temp:
                statement.value = call.args[0]
                return consumer
    return None
