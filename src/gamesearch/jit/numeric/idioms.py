"""Everyday Python that numba cannot type, rewritten as something equal that it can."""

import operator
from typing import Any

import numpy as np
from numba.core import ir, types

from gamesearch.jit.numeric.calls import Call, Out, Primitive, Refusal, Type, Value
from gamesearch.jit.numeric.editing import Editor, is_expression, position


def rewrite_idioms(editor: Editor, unit: Any) -> None:
    _return_empty_lists(editor, unit)
    _grow_tuples(editor)
    _grow_lists(editor)
    _reduce_along_axes(editor)


def _return_empty_lists(editor: Editor, unit: Any) -> None:
    """`return []` takes its type from the other returns, which a first try finds without it."""
    definitions = editor.definitions()
    blocks = [each for each in editor.blocks.values() if isinstance(each.terminator, ir.Return)]
    results = [definitions[block.terminator.value.name].value for block in blocks]
    empty = [
        (block, each)
        for block, each in editor.expressions("build_list")
        if each.target in results and each.target.is_temp and is_empty_list(each.value)
    ]
    for block, statement in empty:
        if len(empty) == len(results):
            statement.value = ir.Const((), statement.loc)
        elif isinstance(unit.result, types.List):
            statement.value = editor.call(block.body, _empty(unit.result), (), statement)
        elif unit.result == types.int64:
            unit.assumes_result = True
            block.body[position(block.body, statement) :] = [
                ir.StaticRaise(TypeError, None, statement.loc)
            ]
        else:
            raise Refusal(
                f"it returns [] and also {unit.result}", "Return lists only", statement.loc
            )


def _empty(kind: Type) -> Primitive:
    def emit(out: Out) -> Value:
        return out.context.build_list(out.builder, kind, [])

    return Primitive(lambda session: Call(kind, emit))


def _grow_tuples(editor: Editor) -> None:
    """`tuple(items)` is compiled as a list, and `+=` must not change that list in place."""
    definitions = editor.definitions()
    tuples: set[str] = set()
    for _, statement in editor.statements():
        value = statement.value if isinstance(statement, ir.Assign) else None
        if isinstance(value, ir.Var) and value.name in tuples:
            tuples.add(statement.target.name)
        elif is_expression(value, "call"):
            callee = definitions.get(statement.value.func.name)
            if isinstance(callee, ir.Global) and callee.value is tuple:
                tuples.add(statement.target.name)
    for _, statement in editor.expressions("inplace_binop"):
        growth = statement.value
        if growth.lhs.name in tuples:
            statement.value = ir.Expr.binop(growth.immutable_fn, growth.lhs, growth.rhs, growth.loc)


def _grow_lists(editor: Editor) -> None:
    """`items += more` tells numba what an empty list holds only if it is an `extend`."""
    started_empty = {
        statement.target.name
        for _, statement in editor.expressions("build_list")
        if is_empty_list(statement.value)
    }
    for block, statement in editor.expressions("inplace_binop"):
        growth, loc = statement.value, statement.loc
        if growth.fn is operator.iadd and growth.lhs.name in started_empty:
            extend = editor.assign(
                block.body, ir.Expr.getattr(growth.lhs, "extend", loc), statement
            )
            editor.assign(block.body, ir.Expr.call(extend, [growth.rhs], (), loc), statement)
            # The list is assigned back to its name, which would hide the first assignment.
            result = statement.target
            block.body = [
                each
                for each in block.body
                if each is not statement
                and not (isinstance(each, ir.Assign) and each.value is result)
            ]
    for block, statement, _ in _method_calls(editor, "extend"):
        as_list = editor.call(block.body, list, statement.value.args, statement)
        statement.value.args = [editor.assign(block.body, as_list, statement)]


def _reduce_along_axes(editor: Editor) -> None:
    """`board.all(axis=0)` is `np.all(board, axis=0)`, which has a substitute."""
    definitions = editor.definitions()
    for block, statement, method in _method_calls(editor, "all", "any"):
        call = statement.value
        if (call.args or call.kws) and not isinstance(
            definitions.get(method.value.name), ir.Global
        ):
            arguments = [method.value, *call.args]
            statement.value = editor.call(
                block.body, getattr(np, method.attr), arguments, statement
            )
            statement.value.kws = call.kws


def _method_calls(editor: Editor, *names: str) -> list[tuple[Any, Any, Any]]:
    definitions = editor.definitions()
    calls = [
        (*each, definitions.get(each[1].value.func.name)) for each in editor.expressions("call")
    ]
    return [
        (block, statement, method)
        for block, statement, method in calls
        if getattr(method, "op", None) == "getattr" and getattr(method, "attr", None) in names
    ]


def is_empty_list(value: Any) -> bool:
    return is_expression(value, "build_list") and not value.items
