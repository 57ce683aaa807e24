"""Seeded games in Python, for learning how rules behave. They work on copies of the states."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

from gamesearch.game import CHANCE, OPTIONAL_METHODS, REQUIRED_METHODS
from gamesearch.introspection.crawler import Crawler
from gamesearch.introspection.dependencies import crawl_rules
from gamesearch.kernel.move_references import hash_move

_MOST_MOVES = 1000


def crawl(game: object) -> Crawler:
    """What the rules can reach during a search, which `initial` is no part of."""
    members = {*REQUIRED_METHODS, *OPTIONAL_METHODS} - {"initial"}
    return crawl_rules([type(game), game], members)


def constants_among(objects: Iterable[object]) -> list[object]:
    """Those that compare by identity, so that a copy would not do in their place."""
    return [each for each in objects if type(each).__eq__ is object.__eq__]


def copy_of(value: Any, constants: Iterable[object], memo: dict[int, Any] | None = None) -> Any:
    """A deep copy that shares the constants. `memo` is left with each part that was copied."""
    memo = {} if memo is None else memo
    memo |= {id(each): each for each in constants if each is not value}
    return copy.deepcopy(value, memo)


def playout(game: Any, state: object, seed: int, plies: int) -> Iterator[tuple[Any, list[int]]]:
    """Each state of a random game, with the hashes of its moves in order of size.

    The game does not depend on the order of the moves.
    """
    choose = Random(seed).choice
    for _ in range(plies):
        if game.outcome(state) is not None:
            break
        if hasattr(game, "chances") and game.to_move(state) == CHANCE:
            moves: Iterable[object] = (event for event, _ in game.chances(state))
        else:
            moves = game.moves(state)
        by_hash = {hash_move(move): move for move in islice(moves, _MOST_MOVES)}
        hashes = sorted(by_hash)
        yield state, hashes
        state = game.play(state, by_hash[choose(hashes)])
    yield state, []


def behaviour(game: Any, state: object, plies: int) -> list[object]:
    """All that the rules say along one game. Two states that mean the same have equal ones."""
    said: list[object] = []
    evaluate = getattr(game, "evaluate", None)
    try:
        for each, moves in playout(game, state, 0, plies):
            said.append((game.to_move(each), moves) if moves else game.outcome(each))
            if evaluate and moves:
                said.append(evaluate(each))
    except Exception as error:
        said.append(type(error))
    return said
