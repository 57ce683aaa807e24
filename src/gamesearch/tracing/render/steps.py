"""A search told step by step: what happened, and what changes in the picture."""

from collections.abc import Iterator
from dataclasses import dataclass

from gamesearch.result import Bound
from gamesearch.tracing.nodes import Recording, TraceNode, Window
from gamesearch.tracing.wording import (
    ALPHA,
    BETA,
    SIGNS,
    counted,
    edges,
    headings,
    label,
    line_text,
    number,
    summary,
    value_text,
)


@dataclass(frozen=True)
class Step:
    """One press of Next on the HTML page."""

    node: TraceNode
    """Where the search is."""
    text: str
    value: str = ""
    window: Window | None = None
    """With `value`, what the node shows from this step on."""
    finished: bool = False
    prunes: tuple[TraceNode, ...] = ()


def steps(recording: Recording) -> list[Step]:
    """Every step from the first visit to the last return."""
    told: list[Step] = []
    for heading, each in zip(headings(recording), recording.passes, strict=True):
        # The heading of a pass says how it ends, which the reader should not know yet.
        opening = f"{heading if each.ply else heading.partition(':')[0]}. " if heading else ""
        pending = [_steps_at(each.root, opening)]
        while pending:
            item = next(pending[-1], None)
            if item is None:
                pending.pop()
            elif isinstance(item, TraceNode):
                pending.append(_steps_at(item))
            else:
                told.append(item)
    return told


def ending(recording: Recording) -> str:
    answer, work = summary(recording)
    return f"The search is over. {answer}. {work}."


def _steps_at(node: TraceNode, opening: str = "") -> Iterator[Step | TraceNode]:
    """The steps at one node, and between them the children whose steps come next."""
    arrival = opening + _arrival(node)
    if not node.children:
        yield Step(
            node, f"{arrival} {_immediate_return(node)}", value_text(node), node.window, True
        )
        return
    yield Step(node, f"{arrival} {_task(node)}", "", node.window)

    best, window = "", node.window
    searched = [child for child in node.children if not child.pruned]
    for child, following in zip(searched, [*searched[1:], None], strict=True):
        yield child
        assert child.returned is not None
        gave = SIGNS[child.bound] + number(child.returned)
        text = f"Back at node {node.order}. Move {label(child)} gave {gave}"
        if node.kind == "chance":
            text += ", which goes into the average."
        elif following and following.repeated:
            text += ", so it passed the null-window test and must be searched for its value."
        elif child.improved:
            narrowed = _narrowed(node, window, child.returned)
            text += f", the best so far for {node.kind}{_change(window, narrowed)}."
            best, window = number(child.returned), narrowed
        else:
            text += f", which is no better for {node.kind} than {best}."
        yield Step(node, text, best, window)

    if node.cutoff and window:
        pruned = tuple(child for child in node.children if child.pruned)
        yield Step(node, _cutoff(node, window, pruned), best, window, prunes=pruned)
    text = f"Node {node.order} returns {number(node.returned or 0)}{_bound_remark(node)}"
    yield Step(node, text + _negamax_remark(node), value_text(node), node.window, True)


def _arrival(node: TraceNode) -> str:
    place = f"after move {label(node)}" if node.parent else "the root"
    again = " again" if node.repeated else ""
    window = ""
    if node.window:
        alpha, beta = edges(node.window)
        window = f", with {ALPHA} = {alpha} and {BETA} = {beta}"
    return f"Visit node {node.order}, {place}{again}{window}."


def _task(node: TraceNode) -> str:
    return {
        "max": "Max moves, and wants the highest value.",
        "min": "Min moves, and wants the lowest value.",
        "chance": "Chance moves, so the value is the average of what can happen.",
    }[node.kind]


def _immediate_return(node: TraceNode) -> str:
    assert node.value is not None and node.returned is not None
    if node.table_hit:
        return f"Table hit: an earlier search of it gives {number(node.value)}{_bound_remark(node)}"
    if node.kind == "estimate":
        text = f"The depth is used up, and the evaluator says {number(node.value)}."
    else:
        text = f"It is a leaf, worth {number(node.value)}."
    if node.returned != node.value:
        text += f" Fail-hard returns the window's edge, {number(node.returned)}."
    return text + _negamax_remark(node)


def _narrowed(node: TraceNode, window: Window | None, value: float) -> Window | None:
    if window is None:
        return None
    alpha, beta = window
    return (max(alpha, value), beta) if node.kind == "max" else (alpha, min(beta, value))


def _change(old: Window | None, new: Window | None) -> str:
    if old is None or new is None or old == new:
        return ""
    alpha, beta = edges(new)
    return f", so {ALPHA} rises to {alpha}" if new[0] > old[0] else f", so {BETA} falls to {beta}"


def _cutoff(node: TraceNode, window: Window, pruned: tuple[TraceNode, ...]) -> str:
    alpha, beta = edges(window)
    text = f"Cutoff: {ALPHA} = {alpha} has reached {BETA} = {beta}. "
    if node.kind == "max":
        text += f"Max can get {alpha} or more here, and only values below {beta} matter. "
    else:
        text += f"Min can get {beta} or less here, and only values above {alpha} matter. "
    if not pruned:
        return text + "No move is left to prune."
    names = line_text(tuple(child.move or "" for child in pruned))
    return text + f"That prunes {counted(len(pruned), 'move')}: {names}."


def _bound_remark(node: TraceNode) -> str:
    if node.bound is Bound.EXACT:
        return ", its exact value."
    if node.bound is Bound.UPPER:
        return f". That is not above {ALPHA}, so it is only an upper bound."
    return f". That is not below {BETA}, so it is only a lower bound."


def _negamax_remark(node: TraceNode) -> str:
    if not node.negated or not node.returned:
        return ""
    return f" Negamax passes it up from min's side, as {number(-node.returned)}."
