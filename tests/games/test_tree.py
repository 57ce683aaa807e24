"""The `Tree` game: what it accepts, and what it says of the rest."""

import json
import pickle
from copy import deepcopy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamesearch as gs
from gamesearch.games import Tree
from gamesearch.games.tree import root_name
from tests.support.trees import nested_value, trees

SMALL = Tree([[3, -1.5], ["W", "L"]])


@given(trees)
def test_value_is_that_of_the_nested_list(nested):
    assert gs.alphabeta(Tree(nested)).value == nested_value(nested)
    assert gs.alphabeta(Tree(nested, root="min")).value == nested_value(nested, choose=min)


@given(trees, st.sampled_from([str, json.dumps, lambda tree: json.dumps(tree, indent=2)]))
def test_text_gives_the_same_tree(nested, written):
    assert Tree(written(nested)) == Tree(nested)


@pytest.mark.parametrize(
    "typed",
    [
        "[[3,-1.5],[W,L]]",
        "[[3 -1.5] [w l]]",
        "((+3, -15e-1,), (win, Loss));",
        "{{3.0, \N{MINUS SIGN}1.5}, {\u201cW\u201d, 'L'}}",
        "\ufeff# exercise [1]\r\ntree = [\r\n\t[3,\u00a0-1.5],  // left\r\n\t[W, L],\r\n]\r\n\x1a",
        "```json\n[[\uff13, -1.5], [W, L]]\n```",
        "2; 2; 3, -1.5, W, L",
        "2\n2 2\n\n3, -1.5, W, L\n",
        'sep=;\r2;;;\r2;2;;\r"3";"-1.5";W;L',
        ((3, Fraction(-3, 2)), (gs.WIN, gs.LOSS)),
        np.array([[3, -1.5], [gs.WIN, gs.LOSS]]),
        [np.array([3, -1.5]), np.array(["W", "L"])],
    ],
)
def test_what_people_type(typed):
    assert Tree(typed) == SMALL


def test_levels():
    assert Tree.from_levels([2, 2], [3, -1.5, "W", "L"]) == SMALL
    ragged = Tree.from_levels([3, [2, 0, 1], [0, 2, 1]], range(1, 6))
    assert ragged == Tree([[1, [2, 3]], 4, [[5]]])
    assert Tree.from_levels([], [7]) == Tree(7)


def test_labels_name_the_moves():
    game = Tree({"left": [1, 2], "far right": {"é": 5, "b": "W"}})
    assert game == Tree('[left: [1, 2], "far right": {"\\u00e9": 5, b: W}]')
    assert game.outcome(gs.replay(game, ["far right", "é"])) == 5
    assert Tree(game.render(0)) == game == pickle.loads(pickle.dumps(game))


def test_a_list_used_twice_is_one_state():
    shared = [6, 9]
    game = Tree([[5, shared], [shared], [7]])
    assert game == Tree("[[5, S = [6, 9]], [S], [7]]")
    assert gs.replay(game, [0, 1]) == gs.replay(game, [1, 0])
    assert gs.alphabeta(game, table=gs.Table(1)).value == 9
    # With another player to move it is another state.
    assert gs.minimax(Tree([shared, [shared]])).value == 9


def test_sharing_keeps_a_huge_tree_small():
    node = [1, 2]
    for _ in range(200):
        node = [node, node]
    assert gs.alphabeta(Tree(node), table=gs.Table(1)).value == 2


def test_a_deep_tree():
    assert gs.alphabeta(Tree("[" * 1500 + "W" + "]" * 1500)).plies == 1500
    deeper = Tree.from_levels([1] * 20_000, [1])
    assert len(repr(deeper)) < 300
    with pytest.raises(gs.LimitError):
        gs.alphabeta(deeper)


def test_both_paths_agree():
    game = Tree("[[5, S = [6, 9.5]], [S, W], [L]]")
    compiled = gs.alphabeta(game, jit=True)
    assert compiled == gs.alphabeta(game)
    assert (compiled.value, compiled.line) == (9.5, (1, 0, 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" # nothing", "there is no tree"),
        ("[[1,2],\n [3", "line 2, column 2: this [ is never closed"),
        ("[1,2]]", "column 6: this ] closes nothing"),
        ("[1,2)", "does not match the [ at line 1, column 1"),
        ("[1,2],[3,4]", "one pair of brackets round all"),
        ("[1,[]]", "column 4: this node is empty"),
        ("[1,,2]", "column 4: expected a leaf or a node"),
        ("[1,x]", "'x' is not a leaf"),
        ("[nan]", "'nan' is not a leaf"),
        ("[1e9]", "below 10**9"),
        ("[1,000]", "'000' is not a leaf"),
        ("[1,5; 2,5]", "not ';'"),
        ("[a: 1, a: 2]", "both called 'a'"),
        ("[a:]", "expected a leaf or a node"),
        ("S = [1, S]", "'S' is not a leaf"),
        ("[W = [1]]", "already has a meaning"),
        ("2; 2; 1 2 3", "need 4 leaves, not 3"),
        ("2; 1 1 1; 1 2 3", "level 2 has 2 node(s), but 3"),
        ("My tree\n2\n1 2", "line 1, column 1: 'My' is not a number of children"),
        ("2\n0,5;1,5", "line 2, column 2: a comma among semicolons"),
        ("999; 999; 999; 999; 1", "far more leaves"),
    ],
)
def test_bad_text(text, cause):
    with pytest.raises(gs.FormatError) as error:
        Tree(text)
    assert cause in str(error.value)


@given(st.text('[](){},:;= 1W-.aS"#\n', max_size=14))
def test_any_text_is_a_tree_or_a_format_error(text):
    try:
        game = Tree(text)
    except gs.FormatError as error:
        assert str(error)
    else:
        assert gs.minimax(game).solved


@pytest.mark.parametrize("leaf", [None, True, float("nan"), float("inf"), 10**400, "x", {1}, []])
def test_a_bad_leaf_is_found_by_its_moves(leaf):
    with pytest.raises(gs.OptionError, match="after the moves 1, 0: "):
        Tree([1, [leaf, 2]])


def test_other_bad_arguments():
    endless = [1]
    endless.append([endless])
    with pytest.raises(gs.OptionError, match="contains itself"):
        Tree(endless)
    with pytest.raises(gs.OptionError, match="root must be"):
        Tree([1], root="first")
    with pytest.raises(gs.OptionError, match="child count on level 2"):
        Tree.from_levels([2, -1], [1, 2])
    with pytest.raises(gs.OptionError, match="counts must be a list"):
        Tree.from_levels(2, [1, 2])


NAMED = Tree({"B": {"D": 3, "E": 5}, "C": {"L": 2, "M": 9}})
TABLE = {"A": ["B", "C"], "B": ["D", "E"], "C": ["L", "M"], "D": 3, "E": 5, "L": 2, "M": 9}
NAMES_FIRST = ["A", ["B", ("D", 3), ("E", 5)], ["C", ("L", 2), ("M", 9)]]
OBJECTS = {
    "name": "A",
    "children": [
        {"name": "B", "children": [{"name": "D", "value": 3}, {"name": "E", "value": 5}]},
        {"id": "C", "children": [{"id": "L", "value": 2}, {"id": "M", "value": 9, "children": []}]},
    ],
}


@pytest.mark.parametrize(
    "typed",
    [
        *(form(tree) for tree in (TABLE, NAMES_FIRST, OBJECTS) for form in (deepcopy, json.dumps)),
        dict(reversed(TABLE.items())),
        "('A', [('B', [('D', 3), ('E', 5)]), ('C', [('L', 2), ('M', 9)])])",
        "(A (B (D 3) (E 5)) (C (L 2) (M 9)))",
        "A: [B, C]\nB: [D, E]\nC: [L, M]\n\nD=3\nE=5\nL=2\nM=9",
        "root: A\nA -> B, C  # max\nB -> D E\nC -> L M\nD: 3, E: 5, L: 2, M: 9",
        "A: B C; B: D E; C: L M; D = 3; E = 5; L = 2; M = 9",
        "tree = {'A': ['B', 'C'], 'B': ['D', 'E'], 'C': ['L', 'M'], 'D': []}\n"
        "values = {'D': 3, 'E': 5, 'L': 2, 'M': 9}",
    ],
)
def test_named_nodes(typed):
    game = Tree(typed)
    assert game == NAMED
    assert root_name(game, game.initial()) == "A"


@pytest.mark.parametrize(
    ("text", "labelled"),
    [
        ("{A: [D, L], D: [1, 2], L: [3, W]}", {"D": [1, 2], "L": [3, "W"]}),
        ("[A, [B, 1, 2], [D, W, 4], 5]", {"B": [1, 2], "D": ["W", 4], "2": 5}),
        ("(A, [(B, [1, 2]), (C, [W, L])])", {"B": [1, 2], "C": ["W", "L"]}),
        ("[[(a, 1), (b, 2)], [(c, 3), (d, 4)]]", [{"a": 1, "b": 2}, {"c": 3, "d": 4}]),
        ("{0: [1, 2], 1: 7, 2: 8}", {"1": 7, "2": 8}),
    ],
)
def test_names_that_could_be_leaves(text, labelled):
    assert Tree(text) == Tree(labelled)


def test_labels_of_moves_are_not_taken_for_nodes():
    game = Tree("{L: [1, 2], R: [W, L]}")
    assert game.outcome(gs.replay(game, "R 1")) == gs.LOSS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[3, 12], [O, 4]]", "'O' is not a leaf"),
        ("[[3, 12], [O, 4], [I, 5]]", "siblings need names"),
        ("A: B C\nB: 1 2", "'C', a child of 'A', has neither"),
        ("B: C D\nC: 1", "'D', a child of 'B', has neither"),
        ("A: B\nB: 1\nC: 2", "that is so of A, C"),
        ("A: B\nB: C\nC: B", "contains itself"),
        ("A: 1 2\nB: C\nC: B", "cannot be reached"),
        ("{1: [2, 3], 2: [8, 9], 3: [6, 7]}", "may be a node's name or a leaf's value"),
        ("[min, [max, 1, 2], [max, 3, 4]]", "names a player"),
        ("A -> B\nA -> C\nB -> 3\nC -> 4", "second entry"),
        ("A B\nA C\nB 3\nC 4", "not a number of children"),
        ("[(A, B), (A, C), (B, 3), (C, 4)]", "both called 'A'"),
    ],
)
def test_bad_names_and_lists_of_edges(text, cause):
    with pytest.raises(gs.FormatError, match="Write a tree in brackets") as error:
        Tree(text)
    assert cause in str(error.value)
