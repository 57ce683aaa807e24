"""Who plays: checking how a game numbers its players, and whether player 0 faces several."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from gamesearch.errors import GameError, GameWarning
from gamesearch.game import CHANCE
from gamesearch.introspection.origin import warn
from gamesearch.kernel.rules import Rules

NUMBERING = (
    "`to_move` must return 0 for the player who maximises, and from whose side `outcome` and "
    "`evaluate` speak, and 1 for the opponent"
)
ADD_CHANCES = (
    "For dice, add `chances(state)`, giving (move, probability) pairs, and use `expectiminimax` "
    "or `mcts`."
)

_PLIES_TO_WATCH = 40
_BOOLS = (bool, np.bool_)


def check_numbering(rules: Rules[Any, Any], state: object) -> None:
    """Warn, or raise, if the players seem to be 1 and 2, `True` and `False`, or 1 and -1.

    In a game that is in order, player 0 is soon to move, and that ends the check.
    """
    seen = set()
    for player in _movers(rules, state):
        if isinstance(player, _BOOLS):
            if next(_movers(rules, None), False):
                warn(
                    "`to_move` returns True for the first player, which counts as player 1, who "
                    f"minimises. {NUMBERING}. If that is so already, return an int.",
                    GameWarning,
                )
            return
        if player == 0:
            return
        seen.add(player)
    if CHANCE in seen and not rules.has_chances:
        raise GameError(
            "`to_move` returns -1, which means CHANCE, but the game has no `chances` method. "
            f"{NUMBERING}. {ADD_CHANCES}"
        )
    if len(players := sorted(seen - {CHANCE})) > 1:
        warn(
            f"`to_move` returns {' and '.join(map(str, players))}, and has not been seen to return "
            f"0, so all of those players minimise. {NUMBERING}.",
            GameWarning,
        )


def has_several_opponents(rules: Rules[Any, Any], state: object) -> bool:
    """Whether a player other than 0 and 1 moves in the next round, or the first if `None`."""
    last = 0
    for player in _movers(rules, state):
        if player > 1 or (player == 0 and last == 1):
            return bool(player > 1)
        last = last if player == CHANCE else player
    return False


def _movers(rules: Rules[Any, Any], state: object) -> Iterator[Any]:
    """Who moves along the line of first moves from `state`, and then from the initial state.

    If the rules raise an error, that line ends. A search that goes that way will report it.
    """
    for from_the_start in (False, True) if state is not None else (True,):
        try:
            state = rules.game.initial() if from_the_start else state
            for _ in range(_PLIES_TO_WATCH):
                if rules.outcome(state) is not None:
                    break
                player = rules.to_move(state)
                if not isinstance(player, (Real, *_BOOLS)):
                    return
                yield player
                if player == CHANCE and rules.has_chances:
                    move, _ = next(iter(rules.chances(state)))
                else:
                    move = next(iter(rules.moves(state)))
                state = rules.play(state, move)
        except Exception:
            continue
