"""`trace`: run a searcher, and keep what it visited and pruned."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Final, Generic

from gamesearch import options as checks
from gamesearch.checking.members import require_methods
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State, line_names
from gamesearch.result import Result
from gamesearch.runtime.job import supervised
from gamesearch.tracing import wording
from gamesearch.tracing.nodes import Recording, RootSearch, TraceNode
from gamesearch.tracing.pruned import describe_pruned
from gamesearch.tracing.recorder import TRACEABLE, Recorder, Untraceable
from gamesearch.tracing.render.dot import to_dot
from gamesearch.tracing.render.page import to_html
from gamesearch.tracing.render.svg import Picture
from gamesearch.tracing.render.text import to_text

MAX_NODES: Final = 2000
_FORMATS = {".txt": "text", ".svg": "svg", ".html": "html", ".htm": "html"}
_FORMATS |= {".dot": "dot", ".gv": "dot"}


class Trace(Generic[Move]):
    """What a search did. It prints as text, and Jupyter shows it as a picture.

    In the pictures, `sideways` puts the root on the left. By default only wide trees are turned.
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    @property
    def result(self) -> Result[Move]:
        """What the searcher returned."""
        return self._recording.result

    @property
    def nodes(self) -> tuple[TraceNode, ...]:
        """The visits in order, with the pruned nodes where they would have come."""
        return tuple(self._recording.nodes())

    def to_text(self, *, ascii: bool = False) -> str:
        """An outline for a terminal. With `ascii`, its lines and signs are plain characters."""
        return to_text(self._recording, checks.flag("ascii", ascii))

    def to_svg(self, *, sideways: bool | None = None) -> str:
        return self._picture(sideways).to_svg()

    def to_html(self, *, sideways: bool | None = None) -> str:
        """One page that steps forward and back through the search, and needs no other file."""
        return to_html(self._picture(sideways))

    def to_dot(self, *, sideways: bool | None = None) -> str:
        return to_dot(self._recording, self._picture(sideways).sideways)

    def save(self, path: str | os.PathLike[str], *, sideways: bool | None = None) -> None:
        """Write a file in the format that its name ends with: .txt, .svg, .html or .dot."""
        text = draw(self, format_of(path), sideways)
        Path(path).write_text(text, encoding="utf-8", newline="\n")

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return "<Trace of {}; {}>".format(*wording.summary(self._recording))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _picture(self, sideways: bool | None) -> Picture:
        turned = None if sideways is None else checks.flag("sideways", sideways)
        return Picture(self._recording, turned)


def trace(
    searcher: Callable[..., Result[Move]],
    game: Game[State, Move],
    state: State | None = None,
    *,
    max_nodes: int = MAX_NODES,
    **options: Any,
) -> Trace[Move]:
    """Run `searcher(game, state, **options)` in Python, and record each node.

    The searcher is one of the textbook's, or a function that calls one. A search of more than
    `max_nodes` nodes, pruned moves included, is too large to draw and raises `LimitError`.
    """
    if not callable(searcher):
        raise OptionError(f"searcher must be a function such as alphabeta, not {searcher!r}")
    require_methods(game)
    recorder = Recorder(checks.whole_number("max_nodes", max_nodes, 1))
    try:
        with supervised(runner=recorder.runner):
            result = searcher(game, state, **options)
        if not recorder.passes or not isinstance(result, Result):
            raise Untraceable("it does not return the result of a textbook searcher")
    except Untraceable as cause:
        raise OptionError(
            f"{_name(searcher)} cannot be traced: {cause}. `trace` works with {TRACEABLE}."
        ) from None

    passes, searched = recorder.passes, recorder.game
    describe_pruned(searched, passes, recorder.size, max_nodes)
    _mark_best_line(passes, len(result.line))
    line = tuple(line_names(searched, passes[0].root.state, result.line))
    name = _name(searcher)
    if (getattr(searcher, "keywords", {}) | options).get("fail") == "hard":
        name += ", fail-hard"
    return Trace(Recording(name, searched, tuple(passes), result, line))


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise OptionError(f"the name of {path} must end in .txt, .svg, .html or .dot")
    return _FORMATS[suffix]


def draw(traced: Trace[Any], format: str, sideways: bool | None) -> str:
    """The whole content of a file in one of the four formats."""
    if format == "text":
        return traced.to_text() + "\n"
    draw_as = {"svg": traced.to_svg, "html": traced.to_html, "dot": traced.to_dot}[format]
    return draw_as(sideways=sideways)


def _mark_best_line(passes: list[RootSearch], length: int) -> None:
    """The line starts in the last pass from the root, and goes on in any after it."""
    first = max(index for index, each in enumerate(passes) if each.ply == 0)
    for each in passes[first:]:
        node = each.root
        node.best = True
        for _ in range(length - each.ply):
            if chosen := [child for child in node.children if child.improved]:
                node = chosen[-1]
                node.best = True


def _name(searcher: object) -> str:
    while isinstance(searcher, partial):
        searcher = searcher.func
    name = str(getattr(searcher, "__name__", type(searcher).__name__))
    return "the searcher" if name == "<lambda>" else name
