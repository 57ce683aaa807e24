"""Random openings that differ from one another, and leave the game to the players."""

from collections.abc import Iterator
from itertools import cycle
from math import ceil, prod
from random import Random
from statistics import fmean
from typing import Any, Generic

from gamesearch.algorithms.alphabeta import alphabeta
from gamesearch.errors import GameError, LimitError
from gamesearch.game import CHANCE, Game, Move, State, index_of, legal_moves
from gamesearch.kernel.move_references import hash_move, reference
from gamesearch.players.history import History
from gamesearch.result import Result, winning_side
from gamesearch.runtime.job import supervised
from gamesearch.runtime.limits import Limits, Stopped
from gamesearch.table import Table

Opening = tuple[int, ...]
"""References to moves, which mean the same on any worker."""

_SHORTEST, _LONGEST = 2, 12
_LINES_PER_OPENING = 4
_TRIES = 20
_SAMPLE_GAMES = 6
# A game is tiny if it has about this many lines at most, and is then solved in this many nodes.
_TINY_LINES = 10**10
_TINY_NODES = 20_000


def openings(
    history: History[State, Move], plies: int | None, wanted: int, random: Random
) -> Iterator[Opening]:
    """Openings without end. With no `plies`, they are long enough for `wanted` to differ."""
    game, start = history.game, history.state
    if plies == 0:
        yield from cycle([()])
    samples = [_branching(game, start, random) for _ in range(_SAMPLE_GAMES)]
    fairness = _FairnessCheck(game, start, may_be_tiny=max(map(prod, samples)) <= _TINY_LINES)
    shortest, longest = _lengths(samples, wanted) if plies is None else (plies, plies)

    used: dict[object, Opening] = {}
    for length in range(shortest, longest + 1):
        tries = 0
        while tries < _TRIES:
            opening, state = _random_opening(history, length, fairness, random)
            identity = _identity(state, opening)
            tries += 1
            if identity not in used:
                used[identity], tries = opening, 0
                yield opening
    yield from cycle(used.values())


def random_move(game: Any, state: object, moves: list[Move], random: Random) -> Move:
    """A random one of the legal `moves`. Chance's moves keep their probabilities."""
    if game.to_move(state) != CHANCE:
        return random.choice(moves)
    if not hasattr(game, "chances"):
        raise GameError(f"Chance decides in the state {state!r}, but the game has no `chances`.")
    chances: list[tuple[Move, float]] = list(game.chances(state))
    weights = [probability for _, probability in chances]
    if not (min(weights) >= 0 and abs(sum(weights) - 1) < 1e-6):
        raise GameError(
            f"`chances` gives the probabilities {weights} in the state {state!r}. "
            "They must be 0 or more, and sum to 1."
        )
    return random.choices(chances, weights)[0][0]


class _FairnessCheck(Generic[State, Move]):
    """Says whether an opening leaves the result as open as it was at the start.

    In a game small enough to solve, the winner must stay the same, so that a perfect player never
    loses a drawn game. In any other, nobody may have a forced win within two plies.
    """

    def __init__(self, game: Game[State, Move], start: State, may_be_tiny: bool) -> None:
        self.game = game
        self.table = Table(4)
        self.solution = self._search(start, table=self.table) if may_be_tiny else None

    def allows(self, history: History[State, Move]) -> bool:
        if history.is_over:
            return False
        state = history.state
        if self.solution:
            result = self._search(state, table=self.table)
            return result is not None and winning_side(result) == winning_side(self.solution)
        result = self._search(state, depth=2, evaluate=lambda state: 0)
        return result is None or winning_side(result) is None

    def _search(self, state: State, **options: Any) -> Result[Move] | None:
        try:
            with supervised(limits=Limits(nodes=_TINY_NODES)):
                return alphabeta(self.game, state, jit=False, **options)
        except (Stopped, LimitError, GameError):  # Too large, endless, or with chance.
            return None


def _lengths(samples: list[list[int]], wanted: int) -> tuple[int, int]:
    """The length that should give enough openings, and the most to allow: a third of a game."""
    longest = ceil(fmean(map(len, samples)) / 3)
    for length in range(_SHORTEST, longest):
        if fmean(prod(counts[:length]) for counts in samples) >= _LINES_PER_OPENING * wanted:
            return length, longest
    return longest, longest


def _random_opening(
    history: History[State, Move],
    plies: int,
    fairness: _FairnessCheck[State, Move],
    random: Random,
) -> tuple[Opening, State]:
    """A fair random opening and its last state. It stops early if no move is fair."""
    opening: list[int] = []
    game, state = history.game, history.state
    while len(opening) < plies:
        moves = legal_moves(game, state)
        if game.to_move(state) == CHANCE:
            order = [index_of(random_move(game, state, moves, random), moves) or 0]
        else:
            order = random.sample(range(len(moves)), len(moves))
        index = next((i for i in order if fairness.allows(history.after(moves[i]))), None)
        if index is None:
            break
        opening.append(reference(index, hash_move(moves[index])))
        history = history.after(moves[index])
        state = history.state
    return tuple(opening), state


def _branching(game: Game[State, Move], state: State, random: Random) -> list[int]:
    """The number of moves at each ply of one random game, as far as it matters."""
    counts: list[int] = []
    while len(counts) < 3 * _LONGEST and (moves := legal_moves(game, state)):
        counts.append(len(moves))
        state = game.play(state, random_move(game, state, moves, random))
    return counts


def _identity(state: object, opening: Opening) -> object:
    """What tells openings apart: the state if it hashes by value, or else the moves."""
    if type(state).__hash__ in (None, object.__hash__):
        return "moves", opening
    try:
        hash(state)
    except TypeError:
        return "moves", opening
    return "state", state
