"""The HTML page, and the pictures' geometry, in headless Chromium."""

import html
import json
import os
import re
import subprocess

import pytest

import gamesearch as gs
from gamesearch.games import Pig, Tree
from tests.support.programs import program
from tests.support.trees import HUNDRED_LEAVES

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --dump-dom""".split()  # noqa: SIM905
MARKUP = ["</script><i>x</i>", "<!--<script>", "&lt;{{data}}"]

STEP_THROUGH = """
const text = (id) => document.getElementById(id).textContent;
const click = (id) => document.getElementById(id).click();
const press = (key) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const shown = (selector) => [...document.querySelectorAll(selector)]
  .filter((each) => getComputedStyle(each).visibility === "visible");
const look = () => ({
  count: text("count"), story: text("story"), position: text("position"),
  legend: shown("svg > text").map((each) => each.textContent).find((each) => each.includes("β")),
  crosses: shown(".node .cross").length,
  current: shown(".node.current text").map((each) => each.textContent).join(" "),
  words: shown(".node text").map((each) => each.textContent),
});
const forward = [look()], backward = [];
while (!document.getElementById("next").disabled) { click("next"); forward.push(look()); }
for (const _ of forward) { backward.unshift(look()); press("ArrowLeft"); }
const jumps = [
  () => press("End"), () => press("ArrowRight"), () => press("Home"), () => press("ArrowRight"),
  () => click("last"), () => click("back"), () => click("first"),
  () => document.querySelector('.node[data-node="5"]').dispatchEvent(new Event("click")),
].map((act) => (act(), parseInt(text("count").slice(5))));
return {forward, backward, jumps, italics: document.querySelectorAll("i").length};
"""

FIND_OVERLAPS = """
return [...document.querySelectorAll("svg")].map((svg) => {
  const boxes = (selector, root = svg) => [...root.querySelectorAll(selector)].map((each) => {
    const {left, right, top, bottom} = each.getBoundingClientRect();
    const blank = each.tagName === "text" ? 0.15 * (bottom - top) : 0;  // A line's leading.
    return {left, right, top: top + blank, bottom: bottom - blank, name: each.outerHTML};
  });
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const holds = (a, b) =>
    a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  const faults = [], solid = boxes(".node rect, .label, .cross, svg > text");
  for (const group of [solid, boxes("text, path")])
    group.forEach((a, i) => group.slice(i + 1).forEach((b) => meet(a, b) && faults.push([a, b])));
  for (const card of svg.querySelectorAll(".node"))
    for (const word of boxes("text:not(.label)", card))
      if (!holds(boxes("rect", card)[0], word)) faults.push(word);
  const whole = svg.getBoundingClientRect(), blocks = boxes(".node rect, .label");
  faults.push(...solid.filter((box) => !holds(whole, box)));
  for (const edge of svg.querySelectorAll(".edge")) {
    const matrix = edge.getScreenCTM(), length = edge.getTotalLength();
    for (let part = 1; part < 12; part++) {
      const {x, y} = edge.getPointAtLength(length * part / 12).matrixTransform(matrix);
      faults.push(...blocks.filter((box) => meet(box, {left: x, right: x, top: y, bottom: y})));
    }
  }
  return {cards: svg.querySelectorAll(".node").length, faults};
});
"""


@pytest.fixture(scope="module")
def browse(tmp_path_factory):
    """Opens a page, and gives what a script returns there."""
    chromium = program("chromium", "chromium-browser", "google-chrome")

    def run(page, script):
        folder = tmp_path_factory.mktemp("page")
        report = f"document.body.textContent = JSON.stringify((() => {{{script}}})())"
        (folder / "page.html").write_text(f"{page}<script>{report}</script>", "utf-8")
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        profile, address = f"--user-data-dir={folder / 'profile'}", (folder / "page.html").as_uri()
        command = [chromium, *FLAGS, *as_root, profile, address]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        return json.loads(html.unescape(re.search(r"<body>(.*?)</body>", dom, re.DOTALL)[1]))

    return run


@pytest.fixture(scope="module")
def seen(browse):
    game = Tree(dict(zip(MARKUP, [[3, 12, 8], [2, 4, 6], [14, 5, 2]], strict=True)))
    return browse(gs.trace(gs.alphabeta, game).to_html(), STEP_THROUGH)


def test_the_steps_say_and_show_what_happened(seen):
    steps = seen["forward"]
    stories = [step["story"] for step in steps]
    visits = [int(found[1]) for story in stories if (found := re.match(r"Visit node (\d+)", story))]
    assert visits == list(range(1, 12))
    assert stories[4].endswith("gave 3, the best so far for min, so β falls to 3.")
    assert "β=+∞" in steps[2]["current"] and "β=3" in steps[4]["current"]
    assert steps[2]["position"] == "[3, 12, 8]"

    cut = next(index for index, story in enumerate(stories) if story.startswith("Cutoff"))
    assert stories[cut].endswith("That prunes 2 moves: 1, 2.")
    assert [step["crosses"] for step in steps] == [0] * cut + [2] * (len(steps) - cut)
    assert "only an upper bound" in stories[cut + 1]
    assert "≤2" in steps[cut + 1]["words"] and "≤2" not in steps[cut]["words"]
    assert "value 3" in stories[-1]


def test_the_legend_says_which_window_is_shown(seen):
    """Node 2 is entered with β = +∞, which its first leaf lowers to 3."""
    at_node_2 = [step for step in seen["forward"] if "#2" in step["current"].split()]
    betas = [step["current"].partition("β=")[2] for step in at_node_2]
    assert betas == ["+∞", "3", "3", "3", "+∞"]
    assert at_node_2[-1]["story"].startswith("Node 2 returns")
    assert all(
        step["legend"].endswith("β live window (finished nodes: window on entry)")
        for step in seen["forward"]
    )

    still = gs.trace(gs.alphabeta, Tree([[3, 12, 8]])).to_svg()
    assert "β window on entry<" in still
    assert re.findall(r"β=([^<]*)", still) == ["+∞", "+∞", "+∞", "3", "3"]


def test_buttons_and_keys_go_forward_and_back(seen):
    assert seen["backward"] == seen["forward"]
    last = len(seen["forward"]) - 1
    assert seen["jumps"][:-1] == [last, last, 0, 1, last, last - 1, 0]
    assert seen["forward"][seen["jumps"][-1]]["story"].startswith("Visit node 6")


def test_labels_stay_text(seen):
    assert seen["italics"] == 0
    assert set(seen["forward"][0]["words"]) >= set(MARKUP)
    assert MARKUP[0] in seen["forward"][2]["story"]


def test_the_page_needs_no_other_file():
    page = gs.trace(gs.alphabeta, Tree()).to_html()
    assert re.findall(r"src=|href=|url\(|@import|https?://[^\"]*", page) == [
        "http://www.w3.org/2000/svg"
    ]


def test_nothing_overlaps_in_the_pictures(browse):
    wordy = {"a long label " * 9: [1 / 3, "W"], "井字遊戲": {"x": [-123456.789, 2], "y": 5}, "z": 0}
    traces = [
        gs.trace(gs.alphabeta, Tree(HUNDRED_LEAVES)),
        gs.trace(gs.mtdf, Tree(wordy)),
        gs.trace(gs.pvs, Tree(wordy)),
        gs.trace(gs.expectiminimax, Pig(), depth=3),
    ]
    pictures = [each.to_svg(sideways=turned) for each in traces for turned in (False, True)]
    found = browse('<meta charset="utf-8"><body>' + "".join(pictures), FIND_OVERLAPS)
    assert found == [{"cards": len(each.nodes), "faults": []} for each in traces for _ in range(2)]
