"""How a node looks: the words on its card, their places, and its colours."""

from dataclasses import dataclass
from typing import NamedTuple

from gamesearch.tracing import wording
from gamesearch.tracing.nodes import TraceNode, Window
from gamesearch.tracing.render.steps import Step

INK, FAINT, BEST, CROSS, TABLE = "#1b1f24", "#656d76", "#1a7f37", "#cf222e", "#8250df"
SMALL, LARGE = 12, 15
"""Font sizes. The font is monospaced, so the width of any text is known."""
SIGN_SIZE = 10

_FILLS = {"max": ("#ddebff", "#2f6fce"), "min": ("#ffe9d1", "#c4690d")}
_FILLS["chance"] = "#fff6c2", "#8f7400"
_PADDING, _SPACE, _LEADING = 6, 8, 2
_LONGEST_LABEL = 24


class Word(NamedTuple):
    """One piece of text on a card."""

    role: str
    """What the word shows; for the role "sign", the text is the node's kind."""
    text: str
    x: float
    y: float
    """The word's centre, from the card's top left corner."""


@dataclass(frozen=True)
class Card:
    """The box that stands for a node, and the label of the move that leads to it."""

    label: str
    words: tuple[Word, ...]
    width: float
    height: float


def text_width(text: str, size: int = SMALL) -> float:
    return wording.columns(text) * 0.61 * size


def font_size(role: str) -> int:
    return LARGE if role == "value" else SMALL


def colours(node: TraceNode) -> tuple[str, str]:
    """The fill and the outline."""
    if node.pruned:
        return "#f6f8fa", "#8c959f"
    fill, line = _FILLS.get(node.kind, ("#ffffff", "#57606a"))
    return fill, TABLE if node.table_hit else line


def kind_word(node: TraceNode) -> str:
    return node.kind if node.kind in _FILLS else ""


def remark(node: TraceNode) -> str:
    return "table" if node.table_hit else "again" if node.repeated else ""


def window_words(window: Window | None) -> tuple[str, str]:
    if window is None:
        return "", ""
    alpha, beta = wording.edges(window)
    return f"{wording.ALPHA}={alpha}", f"{wording.BETA}={beta}"


def make_card(node: TraceNode, steps: list[Step], sideways: bool) -> Card:
    """The node's card, with room for all that it shows during its `steps`."""
    alpha, beta = window_words(node.window)
    texts = {
        "order": f"#{node.order}" if node.order else "",
        "sign": kind_word(node),
        "value": wording.value_text(node),
        "alpha": alpha,
        "beta": beta,
        "remark": remark(node),
    }
    widths = {role: text_width(text, font_size(role)) for role, text in texts.items()}
    widths["sign"] = SIGN_SIZE
    for step in steps:
        shown = step.value, *window_words(step.window)
        for role, text in zip(("value", "alpha", "beta"), shown, strict=True):
            widths[role] = max(widths[role], text_width(text, font_size(role)))

    if not sideways:
        plan = [["order"], ["sign", "value"], ["alpha"], ["beta"], ["remark"]]
    elif node.children:
        plan = [["order", "sign", "value", "remark"], ["alpha", "beta"]]
    else:
        plan = [["order", "sign", "value", "alpha", "beta", "remark"]]
    rows = [row for roles in plan if (row := [role for role in roles if texts[role]])]
    lengths = [sum(widths[role] + _SPACE for role in row) - _SPACE for row in rows]
    width = max([SMALL, *lengths]) + 2 * _PADDING

    words, y = [], 1.5 * _LEADING
    for row, length in zip(rows, lengths, strict=True):
        height = (LARGE if {"sign", "value"} & set(row) else SMALL) + _LEADING
        x = (width - length) / 2
        for role in row:
            words.append(Word(role, texts[role], x + widths[role] / 2, y + height / 2))
            x += widths[role] + _SPACE
        y += height
    label = wording.shortened(wording.label(node), _LONGEST_LABEL)
    return Card(label, tuple(words), width, max(y, LARGE) + 2 * _LEADING)
