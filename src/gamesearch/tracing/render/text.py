"""A trace as text for a terminal."""

from gamesearch.tracing import wording
from gamesearch.tracing.nodes import Recording, TraceNode

_WIDEST_ALIGNED = 72


def to_text(recording: Recording, ascii_only: bool) -> str:
    spelt = wording.to_ascii if ascii_only else str
    has_windows = recording.passes[0].root.window is not None
    header = ["", "visit", "value", "window" if has_windows else "", ""]
    tables = [[list(map(spelt, row)) for row in _rows(each.root)] for each in recording.passes]
    rows = [header, *(row for table in tables for row in table)]
    widths = [
        min(max(map(wording.columns, column)), _WIDEST_ALIGNED)
        for column in zip(*rows, strict=True)
    ]

    def aligned(row: list[str]) -> str:
        cells = []
        for cell, width, side in zip(row, widths, "<>><<", strict=True):
            padding = " " * (width - wording.columns(cell))
            if width:
                cells.append(cell + padding if side == "<" else padding + cell)
        return "  ".join(cells).rstrip()

    lines = list(wording.summary(recording))
    for heading, table in zip(wording.headings(recording), tables, strict=True):
        lines += ["", heading] if heading else [""]
        lines += map(aligned, [header, *table])
    if notes := wording.notes(recording):
        lines += ["", "; ".join(notes)]
    return spelt("\n".join(lines))


def _rows(root: TraceNode) -> list[list[str]]:
    rows = []
    indents = {root: ""}
    for node in root.walk():
        branch = ""
        if node.parent:
            last = node is node.parent.children[-1]
            indents[node] = indents[node.parent] + ("    " if last else "│   ")
            twig = ("└" if last else "├") + ("─X" if node.crossed else "──")
            branch = f"{indents[node.parent]}{twig} {wording.label(node)}: "
        rows.append(
            [
                branch + ("leaf" if node.kind == "estimate" else node.kind),
                str(node.order or ""),
                wording.value_text(node),
                wording.window_text(node.window) if node.window else "",
                ", ".join(_remarks(node)),
            ]
        )
    return rows


def _remarks(node: TraceNode) -> list[str]:
    remarks = {
        "pruned": node.pruned,
        "best line": node.best,
        "searched again": node.repeated,
        "table hit": node.table_hit,
        "cutoff": node.cutoff,
    }
    found = [remark for remark, holds in remarks.items() if holds]
    if node.returned is not None and node.returned != node.value:
        found.append(f"returns {wording.number(node.returned)}")
    return found
