"""Where each card goes. A subtree has a band of the picture to itself, so nothing overlaps."""

from dataclasses import dataclass

from gamesearch.tracing.nodes import TraceNode
from gamesearch.tracing.render.cards import SMALL, Card, text_width

Point = tuple[float, float]

STUB = 18
"""The last stretch of an edge, which is straight and has room for a cross."""
_LABEL_HEIGHT = SMALL + 6


@dataclass(frozen=True)
class NodePlacement:
    """Where the parts of one node go in the picture."""

    card: Point
    """The top left corner."""
    label: Point
    """The centre."""
    entry: Point
    """Where the edge from the parent ends."""
    exit: Point
    """Where the edges to the children start."""


@dataclass(frozen=True)
class TreeLayout:
    """The places of all the nodes of one pass, and the size that they take up."""

    places: dict[TraceNode, NodePlacement]
    width: float
    height: float


def lay_out(root: TraceNode, cards: dict[TraceNode, Card], sideways: bool) -> TreeLayout:
    """Levels run down the page, or from left to right if `sideways`."""
    nodes = list(root.walk())
    levels = {root: 0}
    for node in nodes:
        levels.update(dict.fromkeys(node.children, levels[node] + 1))

    # Along the way from the root, a level is its labels, then its cards, then a gap for edges.
    label_room = [0.0] * (max(levels.values()) + 1)
    card_room = list(label_room)
    breadths = {}
    for node in nodes:
        card, level = cards[node], levels[node]
        label_width = text_width(card.label) + 8
        if sideways:
            label, length, breadths[node] = label_width, card.width, card.height + 4
        else:
            label, length = _LABEL_HEIGHT, card.height
            breadths[node] = max(card.width, label_width) + 8
        label_room[level] = max(label_room[level], label if node.parent else 0)
        card_room[level] = max(card_room[level], length)
    centres, breadth = _spread(nodes, breadths)

    gap = STUB + (12 if sideways else 34)
    starts = [0.0]
    for label, length in zip(label_room, card_room, strict=True):
        starts.append(starts[-1] + label + length + gap)

    places = {}
    for node in nodes:
        card, centre = cards[node], centres[node]
        start = starts[levels[node]]
        near = start + label_room[levels[node]]
        length, across = (card.width, card.height) if sideways else (card.height, card.width)
        points = [
            (centre - across / 2, near),
            (centre, (start + near) / 2),
            (centre, start),
            (centre, near + length),
        ]
        places[node] = NodePlacement(*((b, a) if sideways else (a, b) for a, b in points))
    extent = starts[-1] - gap
    return TreeLayout(places, extent, breadth) if sideways else TreeLayout(places, breadth, extent)


def _spread(
    nodes: list[TraceNode], breadths: dict[TraceNode, float]
) -> tuple[dict[TraceNode, float], float]:
    """Each node's centre across the levels, and the breadth of the whole tree."""
    bands: dict[TraceNode, float] = {}
    for node in reversed(nodes):
        bands[node] = max(breadths[node], sum(bands[child] for child in node.children))

    starts = {nodes[0]: 0.0}
    for node in nodes:
        start = starts[node] + (bands[node] - sum(bands[child] for child in node.children)) / 2
        for child in node.children:
            starts[child] = start
            start += bands[child]

    centres: dict[TraceNode, float] = {}
    for node in reversed(nodes):
        low = starts[node] + breadths[node] / 2
        high = starts[node] + bands[node] - breadths[node] / 2
        ends = node.children[:1] + node.children[-1:]
        wanted = sum(centres[child] for child in ends) / 2
        centres[node] = min(max(wanted, low), high)
    return centres, bands[nodes[0]]
