"""The chart of the comparison with other libraries."""

from itertools import groupby

import matplotlib
from matplotlib.figure import Figure

COLOURS = {"gamesearch": "#1f6fb4", "gamesearch, Python": "#8fbce0"}
OTHERS = "#9a9a9a"


def draw(rows, path):
    """One bar for each row: its time as a multiple of compiled gamesearch's on the same work."""
    figure = Figure(figsize=(8.5, 0.245 * len(rows) + 3.2), layout="constrained")
    axes = figure.subplots()
    place, labels, ratios = 0.0, {}, []
    for work, group in groupby(rows, key=lambda row: row["work"]):
        group = list(group)
        axes.text(
            0.012, place, work, weight="bold", va="center", transform=axes.get_yaxis_transform()
        )
        for row in group:
            place += 1
            ratios.append(row["seconds"] / group[0]["seconds"])
            bar = axes.barh(place, ratios[-1], color=COLOURS.get(row["solver"], OTHERS))
            axes.bar_label(bar, [_duration(row["seconds"])], padding=3)
            labels[place] = row["solver"]
        place += 1.3
    axes.set_yticks(list(labels), labels.values())
    axes.set(xscale="log", ylim=(place - 0.5, -0.8), xlim=(min(ratios) / 3, max(ratios) * 4))
    axes.set_xlabel("Time, as a multiple of compiled gamesearch's (shorter is better)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fixed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
