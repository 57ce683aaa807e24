"""Values, windows, labels and headings, worded the same in every format."""

import math
import unicodedata

from gamesearch.result import Bound
from gamesearch.score import WIN, is_forced, plies_to_end, tidy
from gamesearch.tracing.nodes import Recording, TraceNode, Window

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "β"
SIGNS = {Bound.EXACT: "", Bound.LOWER: "≥", Bound.UPPER: "≤"}
_LONGEST_LINE_SHOWN = 12
_ASCII = str.maketrans(
    {ALPHA: "alpha", BETA: "beta", "≥": ">=", "≤": "<=", "∞": "inf", "ε": "eps", "…": "..."}
    | {"≈": "~", "├": "|", "│": "|", "└": "`", "─": "-"}
)


def to_ascii(text: str) -> str:
    """The drawing's own signs as ASCII, for a terminal that lacks them."""
    return text.translate(_ASCII)


def printable(text: str) -> str:
    """The text, with escapes for what would steer a terminal or is not allowed in XML."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


def columns(text: str) -> int:
    """The width of the text in a monospaced font."""
    return sum(
        2 if unicodedata.east_asian_width(sign) in "WF" else not unicodedata.combining(sign)
        for sign in text
    )


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def number(value: float) -> str:
    """W3 is a win for max, 3 plies from the root, and L3 a loss."""
    if math.isinf(value):
        return "+∞" if value > 0 else "-∞"
    if is_forced(value) and abs(value) <= WIN and WIN - abs(value) < 10**4 and value % 1 == 0:
        return f"{'W' if value > 0 else 'L'}{plies_to_end(value) or ''}"
    return str(tidy(value)) if _is_short(value) else f"{value:.{10 if abs(value) > 1e5 else 6}g}"


def edges(window: Window) -> tuple[str, str]:
    """Alpha and beta. A null window's edge is the float next to a value, written as 3+ε."""
    alpha, beta = map(_edge, window)
    return (alpha, f"{beta}+ε") if alpha == beta and window[0] < window[1] else (alpha, beta)


def window_text(window: Window) -> str:
    return "({}, {})".format(*edges(window))


def value_text(node: TraceNode) -> str:
    """The node's value, after ≤ or ≥ if it is a bound, and after ≈ if it is an estimate."""
    if node.value is None:
        return ""
    return ("≈" if node.kind == "estimate" else SIGNS[node.bound]) + number(node.value)


def label(node: TraceNode) -> str:
    """The move that leads to the node, with its probability if chance makes it."""
    chance = "" if node.probability is None else f" p={node.probability:.3g}"
    return printable(node.move or "") + chance


def line_text(names: tuple[str, ...]) -> str:
    shown = [shortened(printable(name), 40) for name in names[:_LONGEST_LINE_SHOWN]]
    return ", ".join(shown) + (", …" if len(names) > len(shown) else "")


def summary(recording: Recording) -> tuple[str, str]:
    """The answer, and the work that it took."""
    result, stats = recording.result, recording.result.stats
    relation = {Bound.EXACT: "", Bound.LOWER: "at least ", Bound.UPPER: "at most "}[result.bound]
    answer = f"{printable(recording.searcher)}: value {relation}{number(result.value)}"
    if recording.line:
        answer += f", {'best line' if result.bound is Bound.EXACT else 'move'} "
        answer += line_text(recording.line)
    crossed = sum(node.crossed for node in recording.nodes())
    work = [
        f"{counted(stats.nodes, 'node')} visited",
        counted(stats.leaves, "leaf", "leaves"),
        f"{counted(crossed, 'branch', 'branches')} pruned",
    ]
    if stats.table_hits:
        work.append(counted(stats.table_hits, "table hit"))
    return answer, ", ".join(work)


def headings(recording: Recording) -> list[str]:
    """A heading for each pass. A search with one pass needs none."""
    several = sum(each.ply == 0 for each in recording.passes) > 1
    texts = []
    for index, each in enumerate(recording.passes, start=1):
        if each.ply:
            moves = line_text(recording.line[: each.ply])
            texts.append(f"The rest of the best line, below the table hit after {moves}")
        elif several and each.root.window:
            window, value = window_text(each.root.window), value_text(each.root)
            texts.append(f"Pass {index}: the window {window} gives {value}")
        else:
            texts.append(f"Pass {index}" if several else "")
    return texts


def notes(recording: Recording) -> list[str]:
    """The meaning of those signs that this search's values use."""
    nodes = list(recording.nodes())
    windows = "".join(window_text(node.window) for node in nodes if node.window)
    forced = [number(node.value) for node in nodes if node.value and is_forced(node.value)]
    wins = [text for text in forced if text[0] in "WL"]
    meanings = {
        "≤ ≥ only a bound": any(node.bound is not Bound.EXACT for node in nodes),
        "≈ an estimate": any(node.kind == "estimate" for node in nodes),
        "ε the smallest step": "ε" in windows,
        "Wn, Ln max wins, loses n plies from the root": bool(wins),
    }
    return [meaning for meaning, used in meanings.items() if used]


def _is_short(value: float) -> bool:
    """Whether twelve digits write the value exactly."""
    return value == 0 or (abs(value) > 1e-300 and float(f"{value:.12g}") == value)


def _edge(value: float) -> str:
    if not math.isinf(value) and not _is_short(value):
        for towards, sign in (-math.inf, "+"), (math.inf, "-"):
            if _is_short(neighbour := math.nextafter(value, towards)):
                return f"{number(neighbour)}{sign}ε"
    return number(value)
