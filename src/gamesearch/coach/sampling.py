"""What a game does not declare, such as who plays it, found by playing it at random."""

from collections.abc import Iterator
from random import Random

from gamesearch.game import CHANCE, Game, Move, State, legal_moves

_GAMES = 3
_PLIES = 100


def sample_states(game: Game[State, Move], start: State) -> Iterator[State]:
    """The unfinished states of a few random games, the same on every call."""
    random = Random(0)
    for _ in range(_GAMES):
        state = start
        for _ in range(_PLIES):
            if game.outcome(state) is not None:
                break
            yield state
            state = game.play(state, random.choice(legal_moves(game, state)))


def has_chance(game: Game[State, Move]) -> bool:
    """Whether chance ever moves. An adapter has `chances` even if its game has no dice."""
    if getattr(game, "chances", None) is None:
        return False
    return any(game.to_move(state) == CHANCE for state in sample_states(game, game.initial()))


def players_in_order(game: Game[State, Move], start: State) -> list[int]:
    """The players' numbers, in the order of their first moves."""
    movers = dict.fromkeys(map(game.to_move, sample_states(game, start)))
    return [player for player in movers if player != CHANCE]
