"""Rewriting generators: `yield from` as a loop, and yields as the work of their consumer."""

from typing import Any

from numba.core import ir

from gamesearch.jit.numeric import sums
from gamesearch.jit.numeric.calls import Primitive
from gamesearch.jit.numeric.editing import Editor, Statement, is_expression
from gamesearch.jit.numeric.idioms import is_empty_list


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


def yield_what_is_returned(editor: Editor) -> None:
    """Turn each `return items` into `yield from items`, one for each branch that gives `items`."""
    definitions = editor.definitions()
    returns = [each for _, each in editor.statements() if isinstance(each, ir.Return)]
    for statement in returns:
        items = definitions[statement.value.name].value
        while isinstance(definitions.get(items.name), ir.Var):
            items = definitions[items.name]
        for block, each in editor.statements():
            if items.name.startswith("$phi"):  # As in `a or b`: yield where it is chosen.
                if isinstance(each, ir.Assign) and each.target.name == items.name:
                    _yield_if_chosen(editor, block, each, statement)
            elif each is statement:
                _yield_from(editor, block.body, items, each)
        for block, each in editor.statements():
            if isinstance(each, ir.Assign) and each.target is statement.value:
                nothing = editor.assign(block.body, ir.Const(None, each.loc), each)
                each.value = ir.Expr.cast(nothing, each.loc)


def _yield_if_chosen(editor: Editor, block: Any, choice: Statement, returning: Statement) -> None:
    goal = next(label for label, each in editor.blocks.items() if each.terminator is returning)
    label, detour = editor.new_block(choice.loc)
    detour.append(ir.Jump(goal, choice.loc))
    _yield_from(editor, detour.body, choice.value, detour.terminator)
    choice.value = ir.Const(None, choice.loc)
    for edge in ("target", "truebr", "falsebr"):
        if getattr(block.terminator, edge, None) == goal:
            setattr(block.terminator, edge, label)


def _yield_from(editor: Editor, body: list[Statement], items: Any, at: Statement) -> None:
    made: Any = editor.definitions().get(items.name)
    is_empty = isinstance(made, ir.Const) and made.value == ()
    if items.is_temp and is_empty_list(made):
        made.op, is_empty = "build_tuple", True
    if not is_empty:
        iterator = editor.assign(body, ir.Expr.getiter(items, at.loc), at)
        editor.assign(body, ir.Yield(iterator, at.loc, None), at)


def consume_yields(editor: Editor, consumer: Any, adding: Primitive) -> None:
    """Make a generator return what `consumer`, one of list, sum, any and all, would make of it."""
    entry = editor.blocks[min(editor.blocks)]
    loc = entry.loc
    start = ir.Const({sum: 0, any: False, all: True}.get(consumer), loc)
    result = editor.assign(
        entry.body, ir.Expr.build_list([], loc) if consumer is list else start, entry.body[0]
    )
    error = editor.assign(entry.body, ir.Const(0, loc), entry.body[0])
    for block in editor.blocks.values():
        if isinstance(ending := block.terminator, ir.Return):
            final = result
            if consumer is sum:
                total = editor.call(block.body, sums.finished, (result, error), ending)
                final = editor.assign(block.body, total, ending)
            block.body.pop()
            _return(editor, block, final)

    for statement in _yields(editor):
        item, loc = statement.value.value, statement.loc
        before, after = editor.split(statement)
        if consumer is list:
            append = editor.assign(before.body, ir.Expr.getattr(result, "append", loc))
            editor.assign(before.body, ir.Expr.call(append, [item], (), loc))
            before.append(ir.Jump(after, loc))
        elif consumer is sum:
            before.append(jump := ir.Jump(after, loc))
            step = editor.call(before.body, adding, (result, error, item), jump)
            pair = editor.assign(before.body, step, jump)
            for place, target in enumerate((result, error)):
                part = ir.Expr.static_getitem(pair, place, None, loc)
                before.insert_before_terminator(ir.Assign(part, target, loc))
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
