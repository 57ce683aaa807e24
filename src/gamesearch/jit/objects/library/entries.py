"""How a search asks the rules. Each function takes the rule, and gives what a kernel can read."""

from gamesearch.jit.objects.runtime import (
    answers,
    memory,
    move_hashes,
    sequences,
    stores,
    trail,
    values,
)
from gamesearch.jit.objects.runtime.layout import (
    LIST,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, context, inline

ANSWERED = True


def ask_number(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    context.first_number = answers.number(rule(state))
    memory.end_call_and_free()
    return ANSWERED


def ask_outcome(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    outcome = rule(state)
    if outcome is not None:
        context.first_number = answers.number(outcome)
    memory.end_call_and_free()
    return None if outcome is None else ANSWERED


def ask_number_for_move(rule: Value, state: Value, move: Value) -> Value:
    memory.begin_call()
    context.first_number = answers.number(rule(state, move))
    memory.end_call_and_free()
    return ANSWERED


def ask_bounds(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    answers.note_bounds(rule(state))
    memory.end_call_and_free()
    return ANSWERED


def ask_numbers(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    row = answers.row_of_numbers(rule(state))
    memory.end_call()
    return row


def ask_play(rule: Value, state: Value, move: Value) -> Value:
    memory.begin_call()
    return _new_state(state, rule(state, move))


def ask_state(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    return _new_state(state, rule(state))


@inline
def _new_state(state: Value, after: Value) -> Value:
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
    return answers.drained(moves)


def ask_moves(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    moves = _listed(rule(state))
    memory.end_call()
    return moves


def ask_chances(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    row = answers.row_of_chances(rule(state))
    memory.end_call()
    return row


def ask_key(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    stores.write_key(rule(state))
    memory.end_call_and_free()
    return ANSWERED


def ask_exact_key(rule: Value, state: Value, _: Value) -> Value:
    memory.begin_call()
    row = stores.find_exact_key(rule(state))
    memory.end_call_and_free()
    return row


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
    answers.rehash(table)
    memory.end_call()
    return ANSWERED
