"""Reading a tree as people type it: in brackets, a node to a line, or as child counts by level."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self

from gamesearch import DRAW, LOSS, WIN, FormatError

PAYOFF_LIMIT = 10**9
"""The searchers take only payoffs that are smaller than this in size."""
LEAF_RULE = "a leaf is W, L or a number below 10**9 in size"

_WORDS = {"w": WIN, "win": WIN, "l": LOSS, "loss": LOSS, "d": DRAW, "draw": DRAW}
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
# No leading zeros, so that 1,000 is an error and not two leaves.
_NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?")
_TOKEN = re.compile(
    r"""(?P<skip>[\s\ufeff\u200b\x1a]+|(\#|//|```|^sep=.$).*)
      | (?P<mark>[][(){},:;=])
      | (?P<quoted>"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|\u201c[^\u201d\n]*\u201d)
      | (?P<word>[^][(){},:;=\#\s\ufeff\u200b\x1a]+)""",
    re.VERBOSE,
)
_ARROW = re.compile(r"-+>|=>|\N{RIGHTWARDS ARROW}")
# The tokens after a node's name, with w for each word: one list, in brackets or not.
_ENTRY = re.compile(r"(\[[w,]*\]|\([w,]*\)|\{[w,]+\}|w[w,;]*)[,;}{]*")
_ESCAPES = re.compile(r"(\\u[0-9a-fA-F]{4})+|\\[\\/'\"]")


class _Token(NamedTuple):
    kind: str
    """The mark itself, such as "[", or "word"."""
    text: str
    line: int
    column: int

    def error(self, cause: str) -> FormatError:
        return FormatError(f"line {self.line}, column {self.column}: {cause}")


class Word(str):
    """A leaf or a name, which knows where in the text it was, for an error message."""

    token: _Token

    def __new__(cls, token: _Token) -> Self:
        word = super().__new__(cls, token.text)
        word.token = token
        return word

    def not_a_leaf(self) -> FormatError:
        return _not_a_leaf(self.token)


@dataclass
class _OpenNode:
    """A node whose closing bracket is still to come."""

    bracket: _Token
    name: str | None
    children: dict[str, Any] = field(default_factory=dict)
    label: _Token | None = None
    """The label of the child that is being read."""
    has_labels: bool = False

    def add(self, child: Any) -> None:
        label = self.label.text if self.label else str(len(self.children))
        if label in self.children:
            raise (self.label or self.bracket).error(f"two moves are both called {label!r}")
        self.has_labels |= self.label is not None
        self.children[label], self.label = child, None


def leaf_value(text: str) -> float | None:
    """What a leaf written as `text` is worth, or `None` if it is no leaf."""
    text = unicodedata.normalize("NFKC", text).strip().lower().translate(_DASHES)
    if text in _WORDS:
        return _WORDS[text]
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text)
    return value if abs(value) < PAYOFF_LIMIT or abs(value) == WIN else None


def has_brackets(text: str) -> bool:
    return any(token.kind in _CLOSERS for token in _tokens(text))


def read_levels(text: str) -> tuple[list[list[int]], list[float]]:
    """Child counts and leaves: a row of counts for each level, and then a row of leaves."""
    tokens = list(_tokens(text))
    if not any(token.kind == "word" for token in tokens):
        raise FormatError("there is no tree here")
    # On one line, semicolons part the rows. On several, they part cells, as in a spreadsheet.
    one_line = tokens[0].line == tokens[-1].line
    rows: dict[int, list[_Token]] = {}
    semicolons = 0
    with_semicolons = {a.line for a, b in pairwise(tokens) if a.kind == ";" and a.line == b.line}
    for token in tokens:
        if token.kind == "word":
            rows.setdefault(semicolons if one_line else token.line, []).append(token)
        elif token.kind == ";":
            semicolons += 1
        elif token.kind == "," and not one_line and token.line in with_semicolons:
            raise token.error("a comma among semicolons; write decimals with a point, as in 0.5")
        elif token.kind != ",":
            raise token.error(f"{token.text!r} has no place among child counts and leaves")
    *levels, leaves = rows.values()
    return [[_count(token) for token in row] for row in levels], [_leaf(token) for token in leaves]


def read_nested(text: str) -> Any:
    """Lists of children, or dicts if moves have labels. Each leaf is still a `Word`.

    `a: ...` labels a move, and `S = ...` names a node.
    """
    tokens = list(_tokens(text))
    top = _OpenNode(tokens[0], None)
    stack = [top]
    named: dict[str, Any] = {}
    name = None
    for at, token in enumerate(tokens):
        before = tokens[at - 1].kind if at else "["
        after = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        node = stack[-1]
        if token.kind in ":=" and before == "word":
            continue
        if token.kind in _CLOSERS.values() and before not in ":=":
            if node is top:
                raise token.error(f"this {token.text} closes nothing")
            stack.pop()
            label = stack[-1].label
            _check_closing(node, token, may_be_empty=bool(label and label.text == "children"))
            closed = node.children if node.has_labels else list(node.children.values())
            stack[-1].add(closed)
            if node.name:
                named[node.name] = closed
        elif node is top and top.children:
            if token.kind not in ",;":
                raise token.error("the tree has ended; put one pair of brackets round all of it")
        elif token.kind in _CLOSERS:
            stack.append(_OpenNode(token, name))
            name = None
        elif token.kind == "word" and after == ":" and node is not top and before not in ":=":
            node.label = token
        elif token.kind == "word" and after == "=" and before != "=":
            if leaf_value(token.text) is not None or token.text in named:
                raise token.error(f"{token.text!r} already has a meaning; choose another name")
            name = token.text
        elif token.kind == "word" and before != "=":
            node.add(named[token.text] if token.text in named else Word(token))
        elif token.kind != "," or before in "[({,:=":
            wanted = "a node in brackets" if before == "=" else "a leaf or a node"
            raise token.error(f"expected {wanted}, not {token.text!r}")
    if len(stack) > 1:
        raise stack[-1].bracket.error(f"this {stack[-1].bracket.text} is never closed")
    return top.children["0"]


def read_adjacency(text: str) -> dict[str, Any] | None:
    """Entries such as `A: [B, C]`, `A -> B C` and `B = 3`; or `None` if the text is not such.

    The entries may be spread over several dicts, as in `tree = {...}` and `values = {...}`.
    """
    tokens = list(_tokens(_ARROW.sub(lambda arrow: ":".ljust(len(arrow[0])), text)))
    starts = [
        at for at, (a, b) in enumerate(pairwise(tokens)) if a.kind == "word" and b.kind in ":="
    ]
    if len(starts) < 2 or any(token.kind != "{" for token in tokens[: starts[0]]):
        return None
    entries: dict[str, Any] = {}
    for start, end in pairwise([*starts, len(tokens)]):
        name, body = tokens[start], tokens[start + 2 : end]
        shape = "".join("w" if token.kind == "word" else token.kind for token in body)
        if shape == "{":
            continue
        if not _ENTRY.fullmatch(shape):
            return None
        words = [Word(token) for token in body if token.kind == "word"]
        if entries.get(name.text, []) != []:
            raise name.error(f"{name.text!r} has a second entry; list all its children in one")
        is_bare = len(words) == 1 and shape[0] == "w"
        is_value = is_bare and (leaf_value(words[0]) is not None or name.text == "root")
        entries[name.text] = words[0] if is_value else words
    return entries


def _check_closing(node: _OpenNode, token: _Token, may_be_empty: bool) -> None:
    opener = node.bracket
    if token.kind != _CLOSERS[opener.kind]:
        place = f"line {opener.line}, column {opener.column}"
        raise token.error(f"this {token.text} does not match the {opener.text} at {place}")
    if not node.children and not may_be_empty:
        raise opener.error("this node is empty; give it a child, or make it a leaf")


def _tokens(text: str) -> Iterator[_Token]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        for found in _TOKEN.finditer(line):
            kind, word, column = found.lastgroup, found.group(), found.start() + 1
            if kind == "quoted":
                yield _Token("word", _ESCAPES.sub(_unescape, word[1:-1]), number, column)
            elif kind != "skip":
                yield _Token(word if kind == "mark" else "word", word, number, column)


def _unescape(found: re.Match[str]) -> str:
    escape = found.group()
    if escape[1] != "u":
        return escape[1]
    return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "replace")


def _leaf(token: _Token) -> float:
    value = leaf_value(token.text)
    if value is None:
        raise _not_a_leaf(token)
    return value


def _not_a_leaf(token: _Token) -> FormatError:
    return token.error(f"{token.text[:40]!r} is not a leaf: {LEAF_RULE}")


def _count(token: _Token) -> int:
    if not re.fullmatch(r"[0-9]{1,9}(\.0*)?", token.text):
        raise token.error(f"{token.text[:40]!r} is not a number of children")
    return int(float(token.text))
