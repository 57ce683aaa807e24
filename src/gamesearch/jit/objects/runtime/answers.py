"""The parts of `library/entries.py` that are the same for all games."""

from gamesearch.jit.objects.runtime import dicts, iteration, sequences, sets, trail, values
from gamesearch.jit.objects.runtime.layout import (
    DICT,
    FLOAT,
    ITEMS,
    KEYS,
    LIST,
    REFUSED,
    SCALAR,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, context, inline


@inline
def number(answer: Value) -> float:
    return values.as_float(answer) if values.is_small(answer) else _boxed_number(answer)


def _boxed_number(answer: Value) -> float:
    if values.is_a(answer, FLOAT):
        return values.float_in(answer)
    if not values.is_a(answer, SCALAR):
        plain = values.plain(answer)
        if not (values.is_int(plain) or values.is_a(plain, FLOAT)):
            raise GiveUp("it returns something that is not a number", answer)
    return values.as_float(answer)


def note_bounds(bounds: Value) -> None:
    low, high = bounds
    context.first_number, context.second_number = number(low), number(high)


def row_of_numbers(answer: Value) -> Value:
    """As `numbers_in` reads them."""
    row = sequences.empty_list()
    for place in range(len(answer)):
        sequences.push(row, number(answer[place]))
    return row


def row_of_chances(chances: Value) -> Value:
    """A row that has each event followed by its probability."""
    row = sequences.empty_list()
    for event, probability in chances:
        sequences.push(row, event)
        sequences.push(row, number(probability))
    return row


def drained(moves: Value) -> Value:
    """List a generator's moves. Python plays each as it comes, so nothing may change meanwhile."""
    found = sequences.empty_list()
    for move in moves:
        if context.trail is not MISSING and trail.changed_a_container():
            context.verdict = REFUSED
            raise GiveUp("it yields a move while the state is changed. Yield it after the undo")
        if found.length and move is found.at[found.length - 1] and values.is_a(move, LIST):
            context.verdict = REFUSED
            raise GiveUp("it yields one list twice. Yield a copy, or a tuple")
        sequences.push(found, move)
    return found


def rehash(table: Value) -> None:
    """Fill a dict or a set again, unless all its keys can be found."""
    keys: Value = sequences.list_of(iteration.new_cursor(table, KEYS))
    is_dict = values.is_a(table, DICT)
    for key in keys:
        if is_dict and dicts.get(table, key, MISSING) is MISSING:
            pairs = sequences.list_of(iteration.new_cursor(table, ITEMS))
            dicts.clear(table)
            dicts.update(table, pairs)
            return
        if not is_dict and not sets.contains(table, key):
            sets.clear(table)
            sets.update(table, keys)
            return
