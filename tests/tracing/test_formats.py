"""A trace as text, SVG and DOT. `test_trace_page.py` has the HTML."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import gamesearch as gs
from gamesearch.games import Tree
from tests.support import ROOT
from tests.support.trees import HUNDRED_LEAVES

PICTURE = ROOT / "docs" / "images" / "pruned-tree.svg"
PICTURED = "[[[5,6],[7,4,5]],[[3,2],[9,8]],[[6,9],[2,1],[8,4]]]"
LABELS = ["<b>&amp;</b>", '"];x\\N\\', "]]>{{data}}", "[red]井é"]


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_text():
    traced = gs.trace(gs.alphabeta, Tree("{a: [3], b: [2, W]}"), fail="hard")
    assert str(traced).splitlines() == [
        "alphabeta, fail-hard: value 3, best line a, 0",
        "5 nodes visited, 2 leaves, 1 branch pruned",
        "",
        "                 visit  value  window",
        "max                  1      3  (-∞, +∞)  best line",
        "├── a: min           2      3  (-∞, +∞)  best line",
        "│   └── 0: leaf      3      3  (-∞, +∞)  best line",
        "└── b: min           4     ≤3  (3, +∞)   cutoff",
        "    ├── 0: leaf      5      2  (3, +∞)   returns 3",
        "    └─X 1: leaf            W2            pruned",
        "",
        "≤ ≥ only a bound; Wn, Ln max wins, loses n plies from the root",
    ]


def test_passes_null_windows_and_table_hits_are_named():
    traced = gs.trace(gs.mtdf, Tree([[0.1, 0.1000001], [0]]))
    for drawing in traced.to_text(), traced.to_svg(), traced.to_dot():
        assert "Pass 1: the window (0-ε, 0) gives ≥0.1" in drawing
        assert "Pass 2: the window (0.1, 0.1+ε) gives ≤0.1" in drawing
        assert "below the table hit after 0" in drawing
        assert "0.1000001" in drawing
    assert traced.to_text(ascii=True).isascii()


def test_the_readmes_picture_is_what_the_library_draws():
    redraw = f"gamesearch tree '{PICTURED}' -o docs/images/{PICTURE.name}"
    assert PICTURE.read_text("utf-8") == gs.trace(gs.alphabeta, Tree(PICTURED)).to_svg(), redraw


def test_svg_crosses_each_pruned_branch_once_and_shows_in_jupyter():
    traced = gs.trace(gs.alphabeta, Tree([[3], [2, [4, 5], 6]]))
    root = ElementTree.fromstring(traced._repr_svg_())
    cards = root.findall(".//{*}g[@class='node']")
    crossed = [card.find("{*}path[@class='cross']") is not None for card in cards]
    assert crossed == [False] * 5 + [True, False, False, True]
    assert root.find("{*}rect").get("fill") == "#ffffff"


def test_a_wide_tree_is_turned_to_fit_a_page():
    traced = gs.trace(gs.alphabeta, Tree(HUNDRED_LEAVES))
    assert int(ElementTree.fromstring(traced.to_svg()).get("width")) < 800
    assert traced.to_svg() == traced.to_svg(sideways=True) != traced.to_svg(sideways=False)


def test_labels_stay_text():
    traced = gs.trace(gs.minimax, Tree(dict.fromkeys([*LABELS, "\x1b[2J\n\0\ud800"], 1)))
    for label in [*LABELS, r"\x1b[2J\n\x00\ud800"]:
        assert f" {label}: leaf" in traced.to_text()
        assert label in texts(traced.to_svg())


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_dot_with_labels_as_text():
    traced = gs.trace(gs.mtdf, Tree(dict.fromkeys(LABELS, (1, 2))))
    drawn = subprocess.run(
        ["dot", "-Tsvg"], input=traced.to_dot().encode(), capture_output=True, check=True
    ).stdout
    words = {" ".join(text.split()) for text in texts(drawn)}
    assert words >= {*LABELS, f"X {LABELS[1]}"}
    assert drawn.count(b'class="node"') == len(traced.nodes)


def test_save_goes_by_the_files_name(tmp_path):
    traced = gs.trace(gs.alphabeta, Tree())
    drawings = {
        "a.txt": traced.to_text() + "\n",
        "a.SVG": traced.to_svg(),
        "a.html": traced.to_html(),
        "a.dot": traced.to_dot(),
    }
    for name, drawing in drawings.items():
        traced.save(tmp_path / name)
        assert (tmp_path / name).read_text("utf-8") == drawing
    with pytest.raises(gs.OptionError, match=r"must end in \.txt"):
        traced.save(tmp_path / "a.png")
