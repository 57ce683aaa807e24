"""Replaying seeded games on both paths, so that compiled rules are never quietly different."""

import copy
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

from gamesearch._portable.primitives import as_float, clock, pack_key, write_words
from gamesearch._portable.record import Floats, Ints, Moves, Record, States, floats, in_python, ints
from gamesearch._portable.rules import Rules
from gamesearch._portable.shape import Misfit
from gamesearch.errors import CompileError
from gamesearch.game import CHANCE, Move, State, line_names
from gamesearch.jit.layout import Layout, Position, seeded_games

MEMBERS = (
    *("outcome", "to_move", "moves", "play", "key", "evaluate"),
    *("priority", "candidates", "bounds", "noisy_moves", "chances"),
)
OUTCOME, TO_MOVE, MOVES, PLAY, KEY, EVALUATE, PRIORITY, CANDIDATES, BOUNDS, NOISY, CHANCES = range(
    11
)

_GAMES = 60
_SECONDS = 0.5
_MOVES_TRIED = 4
_OVERFLOW = (
    "The usual cause is overflow: compiled ints have 64 bits with a sign (see gamesearch.bits). "
    "Others are arithmetic on narrow NumPy numbers, and the order of a set or of ties in a sort."
)
_ROUNDING = "The floats are rounded differently. Use ints or float64, and add them in a loop."


class PathsDiffer(CompileError):
    """The compiled rules gave another answer than Python's."""

    member = ""
    moves: tuple[str, ...] = ()
    """The names of the moves that lead to the position."""


class Notes(Record):
    """One answer of the rules."""

    numbers: Floats
    moves: Moves
    states: States
    key: Ints
    number_count: int
    move_count: int
    room: int

    def __init__(self, layout: Layout) -> None:
        self.pack = layout.key.pack
        self.room = 8
        self.numbers, self.moves = floats(self.room), self.move_buffer(self.room)
        self.states, self.key = self.state_buffer(1), ints(layout.key.width)

    def add_number(self, number: float) -> None:
        self.numbers[self.number_count] = number
        self.number_count += 1

    def add_move(self, move: Move) -> None:
        if self.move_count == self.room:
            self.make_room()
        self.moves[self.move_count] = move
        self.move_count += 1

    @in_python
    def make_room(self) -> None:
        self.room *= 2
        self.numbers *= 2
        self.moves *= 2


def ask(game: Any, notes: Notes, member: int, state: State, move: Move) -> None:
    """The kernel that notes one member's answer. Members that are not `asked` need not compile."""
    notes.number_count = notes.move_count = 0
    if game.asked.outcome and member == OUTCOME:
        outcome = game.outcome(state)
        if outcome is not None:
            notes.add_number(as_float(outcome))
    if game.asked.to_move and member == TO_MOVE:
        notes.add_number(game.to_move(state))
    if game.asked.moves and member == MOVES:
        for each in game.moves(state):
            notes.add_move(each)
    if game.asked.play and member == PLAY:
        notes.states[0] = game.play(state, move)
    if game.asked.key and member == KEY:
        write_words(notes.key, 0, pack_key(notes, game.key(state)))
    if game.asked.evaluate and member == EVALUATE:
        notes.add_number(as_float(game.evaluate(state)))
    if game.asked.priority and member == PRIORITY:
        notes.add_number(game.priority(state, move))
    if game.asked.candidates and member == CANDIDATES:
        for candidate in game.candidates(state):
            notes.add_move(candidate)
    if game.asked.bounds and member == BOUNDS:
        low, high = game.bounds(state)
        notes.add_number(low)
        notes.add_number(high)
    if game.asked.noisy_moves and member == NOISY:
        for noisy in game.noisy_moves(state):
            notes.add_move(noisy)
    if game.asked.chances and member == CHANCES:
        for event, probability in game.chances(state):
            notes.add_move(event)
            notes.add_number(probability)


class Asked:
    def __init__(self, members: frozenset[str]) -> None:
        vars(self).update({member: member in members for member in MEMBERS})


def verify(
    rules: Rules[Any, Any],
    layout: Layout,
    state: object,
    members: frozenset[str],
    notes: Notes,
    ask_compiled: Callable[..., None],
) -> None:
    """Raise `PathsDiffer`, with the shortest line found, if one of `members` differs."""
    python_rules: Any = copy.copy(rules)
    python_rules.asked = Asked(members)
    python_notes = Notes(layout)
    choose = random.Random(0).sample
    shortest: PathsDiffer | None = None
    deadline = clock() + _SECONDS
    for number, position in enumerate(seeded_games(rules, state, _GAMES)):
        if number and not position.line and clock() > deadline:
            break
        if shortest and len(position.line) >= len(shortest.moves):
            continue
        moves = choose(position.moves, min(len(position.moves), _MOVES_TRIED))
        for member, move in _questions(rules, position, moves, members):
            question = MEMBERS.index(member), position.state, move
            if move is None:
                question = *question[:2], layout.move.unpack(iter([0] * layout.move.width))
            before = _packed(layout, position.state)
            compiled = _answer(member, notes, ask_compiled, *question)
            python = _answer(member, python_notes, ask, python_rules, python_notes, *question)
            if _packed(layout, position.state) != before:
                raise CompileError(
                    f"{type(rules.game).__name__}.{member} changes the state that it is given. "
                    "Work on a copy, such as `state.copy()`."
                )
            if not _agree(member, layout, python, compiled):
                shortest = _difference(rules, position, member, move, python, compiled)
                break
    if shortest:
        raise shortest


def _questions(
    rules: Rules[Any, Any], position: Position, moves: list[Any], members: frozenset[str]
) -> Iterator[tuple[str, Any]]:
    """The members that a search could call in this position, each with its move if it takes one."""
    if not moves:
        possible = {"outcome"}
    elif rules.to_move(position.state) == CHANCE:
        possible = {"outcome", "to_move", "chances", "play", "evaluate"}
    else:
        possible = set(MEMBERS) - {"chances"}
    for member in MEMBERS:
        if member in members and member in possible:
            for move in moves if member in ("play", "priority") else [None]:
                yield member, move


def _packed(layout: Layout, state: object) -> object:
    try:
        return layout.state.pack(state)
    except Misfit:
        return None


def _answer(member: str, notes: Notes, asker: Callable[..., None], *arguments: Any) -> Any:
    try:
        asker(*arguments)
    except Exception as error:
        return error
    if member == "play":
        return notes.states[0]
    if member == "key":
        return tuple(notes.key)
    return list(notes.moves[: notes.move_count]), list(notes.numbers[: notes.number_count])


def _agree(member: str, layout: Layout, python: Any, compiled: Any) -> bool:
    if isinstance(python, Misfit):
        return False
    if isinstance(python, Exception) or isinstance(compiled, Exception):
        return isinstance(python, Exception) and isinstance(compiled, Exception)
    if member == "play":
        return _packed(layout, python) == _packed(layout, compiled)
    if member == "key":
        return bool(python == compiled)
    numbers = [[repr(number + 0.0) for number in answer[1]] for answer in (python, compiled)]
    return bool(python[0] == compiled[0] and numbers[0] == numbers[1])


def _difference(
    rules: Rules[Any, Any], position: Position, member: str, move: Any, python: Any, compiled: Any
) -> PathsDiffer:
    names = line_names(rules.game, copy.deepcopy(position.start), position.line)
    if isinstance(python, Misfit) and member == "key":
        python = rules.key(position.state)
    where = f"After the moves {' '.join(names)}" if names else "With no move played"
    with_move = "" if move is None else f", for the move {move!r}"
    error = PathsDiffer(
        f"{type(rules.game).__name__}.{member} acts differently once compiled.\n"
        f"{where} from {_short(position.start)}{with_move}:\n"
        f"  Python gives {_shown(member, python)}\n"
        f"  compiled code gives {_shown(member, compiled)}\n"
        f"{_ROUNDING if _are_close(python, compiled) else _OVERFLOW} Or pass jit=False."
    )
    error.member, error.moves = member, tuple(names)
    return error


def _are_close(python: Any, compiled: Any) -> bool:
    match python, compiled:
        case (([], [float(first)]), ([], [float(second)])):
            return math.isclose(first, second, rel_tol=1e-5, abs_tol=1e-9)
    return False


def _shown(member: str, answer: Any) -> str:
    if isinstance(answer, Exception) or member in ("play", "key"):
        return _short(answer)
    moves, numbers = answer
    if member in ("moves", "candidates", "noisy_moves", "chances"):
        return _short(list(zip(moves, numbers, strict=True)) if numbers else moves)
    return _short(numbers[0] if len(numbers) == 1 else tuple(numbers) or None)


def _short(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 200 else text[:200] + " ..."
