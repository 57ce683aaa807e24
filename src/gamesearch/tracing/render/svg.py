"""A trace as a picture. It brings its own background, so it reads on light and dark pages."""

import textwrap
from collections import defaultdict
from html import escape

from gamesearch.tracing import wording
from gamesearch.tracing.nodes import Recording, TraceNode
from gamesearch.tracing.render.cards import (
    BEST,
    CROSS,
    FAINT,
    INK,
    LARGE,
    SIGN_SIZE,
    SMALL,
    TABLE,
    Card,
    colours,
    font_size,
    kind_word,
    make_card,
    text_width,
)
from gamesearch.tracing.render.layout import STUB, Point, TreeLayout, lay_out
from gamesearch.tracing.render.steps import Step, steps

# A wider picture would be shrunk to fit a page until nobody could read it.
_WIDEST_UPRIGHT = 1100
_NARROWEST, _MARGIN, _LINE = 480, 16, 20
_FONT = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"


class Picture:
    """The cards of a recording, laid out. With `sideways=None`, a wide tree is turned."""

    def __init__(self, recording: Recording, sideways: bool | None) -> None:
        self.recording = recording
        self.steps = steps(recording)
        self.numbers = {node: number for number, node in enumerate(recording.nodes())}
        self._arrange(bool(sideways))
        if sideways is None and (upright := self._width) > _WIDEST_UPRIGHT:
            self._arrange(True)
            if self._width > upright:
                self._arrange(False)

    def _arrange(self, sideways: bool) -> None:
        steps_at: dict[TraceNode, list[Step]] = defaultdict(list)
        for step in self.steps:
            steps_at[step.node].append(step)
        self.sideways = sideways
        self._cards = {node: make_card(node, steps_at[node], sideways) for node in self.numbers}
        self._layouts = [
            lay_out(each.root, self._cards, sideways) for each in self.recording.passes
        ]
        self._width = max(_NARROWEST, *(layout.width for layout in self._layouts))

    def to_svg(self, *, stepping: bool = False) -> str:
        """`stepping` is for the HTML page, where a node's window narrows as it is searched."""
        answer, work = wording.summary(self.recording)
        parts: list[str] = []
        y = self._write(parts, answer, _MARGIN, LARGE, 'class="answer" font-weight="bold"')
        y = self._write(parts, work, y, SMALL, 'class="answer"')
        y = self._legend(parts, y, stepping)
        for heading, layout in zip(wording.headings(self.recording), self._layouts, strict=True):
            y += _MARGIN
            if heading:
                y = self._write(parts, heading, y, SMALL, 'class="heading" font-weight="bold"') + 4
            x = _MARGIN + (0 if self.sideways else (self._width - layout.width) / 2)
            parts += [f'<g transform="translate({_xy((x, y))})">', *self._tree(layout), "</g>"]
            y += layout.height
        width, height = round(self._width + 2 * _MARGIN), round(y + _MARGIN)
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(answer)}" '
                f'font-family="{_FONT}" font-size="{SMALL}" fill="{INK}" text-anchor="middle">',
                f'<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>',
                *parts,
                "</svg>\n",
            ]
        )

    def _write(self, parts: list[str], text: str, y: float, size: int, more: str) -> float:
        """Add a paragraph at `y`, and return where the next thing can start."""
        widest_sign = max(wording.columns(sign) for sign in text)
        for line in textwrap.wrap(text, int(self._width / text_width("x" * widest_sign, size))):
            parts.append(_text(line, (_MARGIN, y + _LINE / 2), size, f'text-anchor="start" {more}'))
            y += _LINE
        return y

    def _legend(self, parts: list[str], y: float, stepping: bool) -> float:
        nodes = list(self.numbers)
        kinds = {kind_word(node) for node in nodes}
        entries: list[tuple[str, str]] = []
        entries += [(kind, kind) for kind in ("max", "min", "chance") if kind in kinds]
        entries.append(("best", "best line"))
        if any(node.pruned for node in nodes):
            entries.append(("cross", "pruned"))
        entries.append(("", "# order of visits"))
        if nodes[0].window:
            shown = "window on entry"
            if stepping:
                shown = f"live window (finished nodes: {shown})"
            entries.append(("", f"{wording.ALPHA} {wording.BETA} {shown}"))
        entries += [("", note) for note in wording.notes(self.recording)]

        x, y = 0.0, y + _LINE / 2
        for sign, text in entries:
            indent = SIGN_SIZE + 6 if sign else 0
            if x + indent + text_width(text) > self._width:
                x, y = 0, y + _LINE
            if sign:
                parts.append(_sign(sign, (_MARGIN + x + SIGN_SIZE / 2, y), INK))
            style = f'text-anchor="start" fill="{FAINT}"'
            parts.append(_text(text, (_MARGIN + x + indent, y), SMALL, style))
            x += indent + text_width(text) + 20
        return y + _LINE / 2

    def _tree(self, layout: TreeLayout) -> list[str]:
        # Edges share stretches, so those that matter most are drawn last.
        branches = sorted(
            (node for node in layout.places if node.parent),
            key=lambda node: (node.best, not node.pruned),
        )
        return [self._edge(node, layout) for node in branches] + [
            self._node(node, self._cards[node], layout) for node in layout.places
        ]

    def _edge(self, node: TraceNode, layout: TreeLayout) -> str:
        assert node.parent is not None
        start, (x, y) = layout.places[node.parent].exit, layout.places[node].entry
        bends = [(x - STUB, start[1]), (x - STUB, y)] if self.sideways else [(x, y - STUB)]
        style = f'stroke="{FAINT}" stroke-width="1.3"'
        if node.best:
            style = f'stroke="{BEST}" stroke-width="3.5"'
        elif node.pruned:
            style = f'stroke="{colours(node)[1]}" stroke-dasharray="4 3"'
        points = " ".join(map(_xy, [start, *bends, (x, y)]))
        return (
            f'<polyline class="edge" data-node="{self.numbers[node]}" points="{points}" '
            f'fill="none" {style}/>'
        )

    def _node(self, node: TraceNode, card: Card, layout: TreeLayout) -> str:
        place = layout.places[node]
        left, top = place.card
        fill, line = colours(node)
        outline = f'stroke="{line}" stroke-width="{2 if node.table_hit else 1.2}"'
        if node.best:
            outline = f'stroke="{BEST}" stroke-width="2.5"'
        elif node.pruned:
            outline += ' stroke-dasharray="4 3"'
        ink = FAINT if node.pruned else INK
        parts = [
            f'<g class="node" data-node="{self.numbers[node]}" fill="{ink}">',
            f'<rect x="{left:.1f}" y="{top:.1f}" width="{card.width:.1f}" '
            f'height="{card.height:.1f}" rx="{7 if kind_word(node) else 0}" fill="{fill}" '
            f"{outline}/>",
        ]
        if card.label != wording.label(node):
            parts.append(f"<title>{escape(wording.label(node))}</title>")
        if card.label:
            parts.append(_text(card.label, place.label, SMALL, 'class="label"'))
        if node.crossed:
            x, y = place.entry
            middle = STUB / 2 - 1
            parts.append(_sign("cross", (x - middle, y) if self.sideways else (x, y - middle), ink))
        styles = {
            "order": f' fill="{FAINT}"',
            "value": ' font-weight="bold"',
            "remark": f' fill="{TABLE}" font-weight="bold"',
        }
        for role, text, x, y in card.words:
            if role == "sign":
                parts.append(_sign(text, (left + x, top + y), line))
            else:
                style = f'class="{role}"{styles.get(role, "")}'
                parts.append(_text(text, (left + x, top + y), font_size(role), style))
        return "".join([*parts, "</g>"])


def _text(text: str, centre: Point, size: int, more: str) -> str:
    x, baseline = centre[0], centre[1] + 0.35 * size
    sized = "" if size == SMALL else f' font-size="{size}"'
    return f'<text x="{x:.1f}" y="{baseline:.1f}"{sized} {more}>{escape(text)}</text>'


def _sign(kind: str, centre: Point, colour: str) -> str:
    """Signs are drawn, not typed, so they need no font."""
    paths = {
        "max": f'm-5 4.5h10l-5-9z" fill="{colour}"',
        "min": f'm-5-4.5h10l-5 9z" fill="{colour}"',
        "chance": f'm-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z" fill="{colour}"',
        "best": f'm-6 0h12" stroke="{BEST}" stroke-width="3.5"',
        "cross": f'm-5-5l10 10m0-10l-10 10" stroke="{CROSS}" stroke-width="2.5"',
    }
    return f'<path class="{kind}" d="M{_xy(centre)}{paths[kind]}/>'


def _xy(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"
