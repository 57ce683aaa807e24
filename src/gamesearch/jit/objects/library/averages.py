"""`math.fsum`, and the averages of `statistics`."""

import math
import statistics

from gamesearch.jit.objects.runtime import arithmetic
from gamesearch.jit.objects.runtime.layout import FLOAT, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp, stands_for
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, as_float, is_bool, is_exactly, is_int


def _exact_sum(numbers: Value) -> Value:
    """Shewchuk's expansion: floats that do not overlap, the least first, whose sum is exact."""
    parts: Value = []
    for number in numbers:
        total, kept = as_float(number), 0
        for place in range(len(parts)):
            part = as_float(parts[place])
            rounded = total + part
            share = rounded - total
            error = (total - (rounded - share)) + (part - share)
            if error != 0:
                parts[kept] = error
                kept += 1
            total = rounded
        if not arithmetic.is_finite(total):
            raise GiveUp("a sum of floats is not finite")
        del parts[kept:]
        if total != 0:
            parts.append(total)
    return parts


def _nearest(parts: Value) -> float:
    total = 0.0
    for place in range(len(parts) - 1, -1, -1):
        part = as_float(parts[place])
        rounded = total + part
        error = part - (rounded - total)
        total = rounded
        if error != 0:
            # An apparent tie is broken if the smaller parts have the same sign as the remainder.
            leans = place > 0 and (as_float(parts[place - 1]) < 0) == (error < 0)
            return total + 2 * error if leans and total + 2 * error - total == 2 * error else total
    return total


@stands_for(math.fsum)
def float_sum(numbers: Value, /) -> float:
    return _nearest(_exact_sum(numbers))


def _listed(data: Value) -> Value:
    row = list(data)
    if not row:
        raise GiveUp("it takes the average of nothing")
    return row


@stands_for(statistics.fmean)
def float_mean(data: Value) -> Value:
    row = _listed(data)
    return float_sum(row) / len(row)


@stands_for(statistics.mean)
def mean(data: Value) -> Value:
    """The mean, rounded only once, as Python's is by way of fractions."""
    row = _listed(data)
    count = len(row)
    if all(is_int(each) or is_bool(each) for each in row):
        total = sum(row)
        return total / count if total % count else total // count
    if not all(is_exactly(each, FLOAT) or arithmetic.fits_float(each) for each in row):
        raise GiveUp(UNSUPPORTED, data)
    parts = _exact_sum(row)
    guess = _nearest(parts) / count
    if len(parts) <= 1:
        return guess
    if abs(guess) < 1e-250:
        raise GiveUp(UNSUPPORTED, data)
    guess += float_sum(parts + [-guess] * count) / count
    neighbour = guess + 1.5 * float_sum(parts + [-guess] * count) / count
    half = (neighbour - guess) / 2
    beyond = float_sum(parts + [-guess, -half] * count)
    if beyond == 0:
        return guess + half  # The even one of the two.
    return neighbour if (beyond > 0) == (half > 0) else guess


@stands_for(statistics.median)
def median(data: Value) -> Value:
    row = sorted(_listed(data))
    middle = len(row) // 2
    return row[middle] if len(row) % 2 else (row[middle - 1] + row[middle]) / 2
