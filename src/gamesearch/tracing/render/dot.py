"""A trace in Graphviz's DOT language."""

from gamesearch.tracing import wording
from gamesearch.tracing.nodes import Recording, TraceNode
from gamesearch.tracing.render.cards import BEST, CROSS, FAINT, INK, colours, kind_word, remark


def to_dot(recording: Recording, sideways: bool) -> str:
    title = _quoted(*wording.summary(recording), *wording.notes(recording), " ")
    lines = [
        "digraph search {",
        f'  graph [label={title}, labelloc=t, fontname="Helvetica", ordering=out, nodesep=0.12,',
        f"         rankdir={'LR' if sideways else 'TB'}];",
        '  node [shape=box, fontname="Helvetica", fontsize=12, width=0.4, height=0.3];',
        '  edge [arrowhead=none, fontname="Helvetica", fontsize=12];',
    ]
    ids = {node: f"n{index}" for index, node in enumerate(recording.nodes())}
    for index, heading in enumerate(wording.headings(recording)):
        if heading:
            lines += [f"  subgraph cluster_{index} {{", f"  label={_quoted(heading)};"]
        for node in recording.passes[index].root.walk():
            lines.append(f"  {ids[node]} [{_node(node, sideways)}];")
            if node.parent:
                lines.append(f"  {ids[node.parent]} -> {ids[node]} [{_edge(node)}];")
        if heading:
            lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _node(node: TraceNode, sideways: bool) -> str:
    order = f"#{node.order} " if node.order else ""
    parts = [
        f"{order}{kind_word(node)}".strip(),
        wording.value_text(node),
        wording.window_text(node.window) if node.window else "",
        remark(node),
    ]
    parts = [part for part in parts if part]
    text = _quoted("  ".join(parts)) if sideways and not node.children else _quoted(*parts)
    fill, line = colours(node)
    style = ("rounded," if kind_word(node) else "") + ("filled,dashed" if node.pruned else "filled")
    outline = f'color="{BEST}", penwidth=2.5' if node.best else f'color="{line}"'
    ink = FAINT if node.pruned else INK
    return f'label={text}, style="{style}", fillcolor="{fill}", fontcolor="{ink}", {outline}'


def _edge(node: TraceNode) -> str:
    label = f" {wording.shortened(wording.label(node), 200)} "
    if node.crossed:
        return f'label={_quoted(" X" + label)}, style=dashed, color="{CROSS}", fontcolor="{CROSS}"'
    if node.pruned:
        return f'label={_quoted(label)}, style=dashed, color="{FAINT}", fontcolor="{FAINT}"'
    return f"label={_quoted(label)}" + (f', color="{BEST}", penwidth=3' if node.best else "")


def _quoted(*lines: str) -> str:
    """Graphviz reads backslash escapes and HTML entities in a label, so both are escaped."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
