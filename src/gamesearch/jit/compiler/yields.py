"""Rewriting generators: `yield from` as a loop, and yields as the work of their consumer."""

import operator
from typing import Any

from numba.core import ir

from gamesearch.jit.compiler.editing import Editor, Statement, is_expression


def expand_yield_from(editor: Editor) -> None:
    definitions = editor.definitions()
    for statement in _yields(editor):
        iterator, loc = statement.value.value, statement.loc
        source = iterator
        while isinstance(source, ir.Var):
            source = definitions.get(source.name)
        if not is_expression(source, "getiter"):
            continue
        before, after = editor.split(statement)
        (head_label, head), (body_label, body) = editor.new_block(loc), editor.new_block(loc)
        before.append(ir.Jump(head_label, loc))
        pair = editor.assign(head.body, ir.Expr.iternext(iterator, loc))
        item = editor.assign(head.body, ir.Expr.pair_first(pair, loc))
        more = editor.assign(head.body, ir.Expr.pair_second(pair, loc))
        head.append(ir.Branch(more, body_label, after, loc))
        editor.assign(body.body, ir.Yield(item, loc, None))
        body.append(ir.Jump(head_label, loc))


def consume_yields(editor: Editor, consumer: Any) -> None:
    """Make a generator return what `consumer`, one of list, sum, any and all, would make of it."""
    entry = editor.blocks[min(editor.blocks)]
    loc = entry.loc
    start = ir.Const({sum: 0, any: False, all: True}.get(consumer), loc)
    result = editor.assign(
        entry.body, ir.Expr.build_list([], loc) if consumer is list else start, entry.body[0]
    )
    for block in editor.blocks.values():
        if isinstance(block.terminator, ir.Return):
            block.body.pop()
            _return(editor, block, result)

    for statement in _yields(editor):
        item, loc = statement.value.value, statement.loc
        before, after = editor.split(statement)
        if consumer is list:
            append = editor.assign(before.body, ir.Expr.getattr(result, "append", loc))
            editor.assign(before.body, ir.Expr.call(append, [item], (), loc))
            before.append(ir.Jump(after, loc))
        elif consumer is sum:
            before.append(ir.Assign(ir.Expr.binop(operator.add, result, item, loc), result, loc))
            before.append(ir.Jump(after, loc))
        else:
            label, decided = editor.new_block(loc)
            _return(editor, decided, editor.assign(decided.body, ir.Const(consumer is any, loc)))
            truth = editor.assign(before.body, ir.Global("bool", bool, loc))
            test = editor.assign(before.body, ir.Expr.call(truth, [item], (), loc))
            targets = (label, after) if consumer is any else (after, label)
            before.append(ir.Branch(test, *targets, loc))


def _return(editor: Editor, block: Any, variable: Any) -> None:
    block.append(ir.Return(editor.assign(block.body, ir.Expr.cast(variable, block.loc)), block.loc))


def _yields(editor: Editor) -> list[Statement]:
    assignments = (each for _, each in editor.statements() if isinstance(each, ir.Assign))
    return [each for each in assignments if isinstance(each.value, ir.Yield)]
