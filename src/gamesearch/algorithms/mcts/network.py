"""Calling a network, and checking its answer, whichever library's arrays that is made of."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import accumulate, chain
from math import fsum, isnan
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np

from gamesearch.errors import GameError
from gamesearch.game import Move, State
from gamesearch.kernel.record import Floats
from gamesearch.score import PAYOFF_LIMIT

Network: TypeAlias = Callable[[list[State], list[list[Move]]], tuple[Any, Any]]

# Wide enough for priors that were rounded to bfloat16, which has 8 bits.
_TOLERANCE = 0.01


def evaluated(
    network: Network[Any, Any], states: list[Any], moves: list[list[Any]], players: int
) -> tuple[Floats, Floats]:
    """All the values, and all the priors, end to end. `players` is 0 in a game with no payoffs."""
    counts = list(map(len, moves))
    answer = network(states.copy(), moves)
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise _wrong_shape(f"It returned {brief(answer)}, and must return a pair (values, priors)")
    return _values(answer[0], states, max(players, 1)), _priors(answer[1], states, counts)


def _values(answer: object, states: list[Any], width: int) -> Floats:
    rows = _rows("values", answer, states, width)
    values = _numbers(rows) if width == 1 and _listed(rows[0]) is None else None
    if values is None:
        wanted = "one number" if width == 1 else f"one number for each of the {width} players"
        values = _joined("value", rows, states, [width] * len(states), lambda _: wanted)
    for place, value in enumerate(values):
        if not -PAYOFF_LIMIT < value < PAYOFF_LIMIT:
            raise GameError(
                f"`network` returned {'NaN' if isnan(value) else value} as a value for the state "
                f"{states[place // width]!r}. Values are numbers below 10**9 in size, and a win "
                "is usually 1."
            )
    return values


def _priors(answer: object, states: list[Any], counts: list[int]) -> Floats:
    rows = _rows("priors", answer, states, counts[0])
    priors = _joined("priors", rows, states, counts, _one_for_each_move)
    numbers, starts = np.frombuffer(priors), [0, *accumulate(counts[:-1])]
    if 0 <= numbers.min() <= numbers.max() <= 1 + _TOLERANCE:
        totals = np.add.reduceat(numbers, starts).tolist()
        if min(totals) >= 1 - _TOLERANCE and max(totals) <= 1 + _TOLERANCE:
            return priors
    for state, start, count in zip(states, starts, counts, strict=True):
        _require_probabilities(priors[start : start + count].tolist(), state)
    return priors


def _one_for_each_move(count: int) -> str:
    return (
        f"one number for each of its {count} moves, in their order. From a row with a place for "
        "every action, take those of the legal moves"
    )


def _require_probabilities(priors: list[float], state: object) -> None:
    if any(map(isnan, priors)):
        raise GameError(f"`network` returned NaN as a prior for the state {state!r}.")
    if not 0 <= min(priors) <= max(priors) <= 1 + _TOLERANCE:
        fault = f"one is {min(priors) if min(priors) < 0 else max(priors):.6g}"
    elif abs(fsum(priors) - 1) > _TOLERANCE:
        fault = f"they sum to {fsum(priors):.6g}"
    else:
        return
    raise GameError(
        f"`network` returned priors that are not probabilities for the state {state!r}: {fault}. "
        "They must be 0 or more, and sum to 1. Take a softmax over the legal moves only."
    )


def _rows(name: str, answer: object, states: list[Any], first_width: int) -> list[Any]:
    """An item for each state. A batch of one may have had that dimension squeezed out."""
    rows = _listed(answer)
    if len(states) == 1 and rows is None:
        return [answer]
    if len(states) == 1 and rows and len(rows) == first_width > 1 and _listed(rows[0]) is None:
        return [rows]
    if rows is None or len(rows) != len(states):
        given = f"{brief(answer)} as" if rows is None else f"a length of {len(rows)} for"
        raise _wrong_shape(
            f"It returned {given} its {name}, for a batch of {len(states)} that starts with the "
            f"state {states[0]!r}. It must have an item for each state"
        )
    return rows


def _joined(
    name: str, rows: list[Any], states: list[Any], counts: list[int], wanted: Callable[[int], str]
) -> Floats:
    """The numbers of all the rows, each of which must have its own count of them."""
    lists: list[Any] = [row if type(row) is list else _row(row) for row in rows]
    if list(map(len, lists)) == counts and (numbers := _numbers(list(chain(*lists)))):
        return numbers
    row, state, count = next(
        (row, state, count)
        for row, items, state, count in zip(rows, lists, states, counts, strict=True)
        if len(items) != count or not _numbers(items)
    )
    length = "" if (items := _listed(row)) is None else f", of length {len(items)},"
    raise _wrong_shape(
        f"It returned {brief(row)}{length} as the {name} for the state {state!r}, "
        f"which must have {wanted(count)}"
    )


def _row(row: object) -> list[Any]:
    items = _listed(row)
    return [row] if items is None else items


def _listed(items: Any) -> list[Any] | None:
    """A sequence or an array as a list; `None` for anything else, such as a number."""
    if type(items) is list:
        return items
    # This works on any device, at any precision, and on a tensor that has a gradient.
    if hasattr(items, "tolist"):
        items = items.tolist()
    elif hasattr(items, "__array__"):
        items = np.asarray(items).tolist()
    if isinstance(items, float | str | bytes | Mapping | Set) or not hasattr(items, "__iter__"):
        return None
    # A generator's rows may share its variables, so each is read before the next is made.
    return [list(each) if isinstance(each, Iterator) else each for each in items]


def _numbers(items: list[Any]) -> Floats | None:
    with suppress(TypeError, ValueError, OverflowError):
        return array("d", items)
    return None


def _wrong_shape(fault: str) -> GameError:
    return GameError(f"The answer of `network` has the wrong shape. {fault}.")
