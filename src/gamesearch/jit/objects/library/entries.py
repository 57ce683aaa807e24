"""How a search asks the rules. Each function takes the rule, and gives what a kernel can read."""

from gamesearch.jit.objects.runtime import (
    dicts,
    iteration,
    memory,
    move_hashes,
    sequences,
    sets,
    stores,
    trail,
    values,
)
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

ANSWERED = True


@inline
def _number(answer: Value) -> float:
    if not values.is_small(answer):
        number = values.plain(answer)
        if not (values.is_int(number) or values.is_a(number, FLOAT) or values.is_a(number, SCALAR)):
            raise GiveUp("it returns something that is not a number", answer)
    return values.as_float(answer)


def ask_number(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    context.first_number = _number(rule(state))
    memory.end_call_and_free()
    return ANSWERED


def ask_outcome(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    outcome = rule(state)
    if outcome is not None:
        context.first_number = _number(outcome)
    memory.end_call_and_free()
    return None if outcome is None else ANSWERED


def ask_priority(rule: Value, state: Value, move: Value) -> Value:
    memory.begin_call()
    context.first_number = _number(rule(state, move))
    memory.end_call_and_free()
    return ANSWERED


def ask_bounds(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    low, high = rule(state)
    context.first_number, context.second_number = _number(low), _number(high)
    memory.end_call_and_free()
    return ANSWERED


def ask_play(rule: Value, state: Value, move: Value) -> Value:
    memory.begin_call()
    after = rule(state, move)
    if context.trail is not MISSING and (after is state or trail.changed_a_container()):
        raise GiveUp("it changes the state that it is given")
    memory.end_call()
    return after


@inline
def _listed(moves: Value) -> Value:
    """A row of moves that nothing else will change."""
    if values.is_sequence(moves):
        is_shared = values.is_a(moves, LIST) and not memory.is_new(moves)
        return sequences.list_of(moves) if is_shared else moves
    return _drained(moves)


def _drained(moves: Value) -> Value:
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


def ask_moves(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    moves = _listed(rule(state))
    memory.end_call()
    return moves


def ask_chances(rule: Value, state: Value, _: Value) -> Value:
    """A row that has each event followed by its probability."""
    memory.begin_call()
    row = sequences.empty_list()
    for event, probability in rule(state):
        sequences.push(row, event)
        sequences.push(row, _number(probability))
    memory.end_call()
    return row


def ask_key(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    stores.write_key(rule(state))
    memory.end_call_and_free()
    return ANSWERED


def ask_function(rule: Value, arguments: Value, _: Value) -> Value:
    """Call any function. The compiler's tests use this."""
    memory.begin_call()
    answer = rule(*arguments)
    memory.end_call()
    return answer


def number_move(move: Value, _: Value) -> Value:
    memory.begin_call()
    number = stores.number_move(move)
    memory.end_call_and_free()
    return number


def hash_move(move: Value, _: Value) -> Value:
    memory.begin_call()
    code = move_hashes.hash_move(move)
    memory.end_call_and_free()
    return code


def number_key(key: Value, _: Value) -> Value:
    """Write the words of a key that Python has worked out."""
    memory.begin_call()
    stores.write_key(key)
    memory.end_call_and_free()
    return ANSWERED


def undo(_: Value, __: Value) -> Value:
    trail.roll_back()
    return ANSWERED


def lock(store: Value, _: Value) -> Value:
    stores.lock(store)
    return ANSWERED


def rehash(table: Value, _: Value) -> Value:
    memory.begin_call()
    keys: Value = sequences.list_of(iteration.new_cursor(table, KEYS))
    if values.is_a(table, DICT):
        if any(dicts.get(table, key, MISSING) is MISSING for key in keys):
            pairs = sequences.list_of(iteration.new_cursor(table, ITEMS))
            dicts.clear(table)
            dicts.update(table, pairs)
    elif not all(sets.contains(table, key) for key in keys):
        sets.clear(table)
        sets.update(table, keys)
    memory.end_call()
    return ANSWERED
