"""A trace as one HTML page that steps through the search. `page.html` holds its script."""

import json
import re
from html import escape
from importlib.resources import files
from typing import Any

from gamesearch.game import render
from gamesearch.tracing import wording
from gamesearch.tracing.nodes import TraceNode
from gamesearch.tracing.render.cards import window_words
from gamesearch.tracing.render.steps import Step, ending
from gamesearch.tracing.render.svg import Picture

_LONGEST_POSITION = 2000


def to_html(picture: Picture) -> str:
    recording, numbers = picture.recording, picture.numbers

    def step_data(step: Step) -> dict[str, Any]:
        alpha, beta = window_words(step.window)
        return {
            "node": numbers[step.node],
            "text": step.text,
            "words": {"value": step.value, "alpha": alpha, "beta": beta},
            "finished": step.finished,
            "prunes": [numbers[node] for top in step.prunes for node in top.walk()],
        }

    def position(node: TraceNode) -> str:
        text = "" if node.pruned else render(recording.game, node.state)
        lines = wording.shortened(text, _LONGEST_POSITION).expandtabs().splitlines()
        return "\n".join(map(wording.printable, lines))

    data = {
        "steps": [step_data(step) for step in picture.steps],
        "positions": [position(node) for node in numbers],
        "ending": ending(recording),
    }
    fields = {
        "title": escape(wording.printable(recording.searcher)),
        "picture": picture.to_svg(stepping=True),
        # With no "<" in it, no label can end the script that holds the data.
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    template = files("gamesearch.tracing.render").joinpath("page.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda found: fields[found[1]], template)
