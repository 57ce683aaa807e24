"""Choosing the job for one call of `search`, `deepen` or `analyze`."""

from collections.abc import Sequence
from typing import Any

from gamesearch.engine.search.deepening import Deepening
from gamesearch.engine.search.own_rule import with_own_rule
from gamesearch.engine.search.repetition import RepetitionDeepening
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State, repetition_limit, require_game


def _check_history(game: Any, history: object) -> None:
    if not isinstance(history, Sequence) or isinstance(history, str | bytes):
        raise OptionError(f"history must be a list of the game's earlier states, not {history!r}")
    if len(history):
        require_game(game)
        try:
            game.outcome(history[-1])
        except Exception as error:
            raise OptionError(
                f"history must be a list of states, but the game cannot read {history[-1]!r}"
            ) from error


def may_repeat(game: object) -> bool:
    """Whether the game may have a rule about repetition, and so needs `new_deepening`."""
    return hasattr(game, "draw_by_repetition") or hasattr(game, "_repetition_rule")


def new_deepening(
    game: Game[State, Move],
    state: State | None,
    *,
    history: Sequence[State] | None = None,
    **options: Any,
) -> Deepening[State, Move]:
    """The job that suits the game. With no rule about repetition, the history does not matter."""
    history = () if history is None else history
    _check_history(game, history)
    if repetition_limit(game):
        return RepetitionDeepening(game, state, history=history, **options)
    if hasattr(game, "_repetition_rule"):
        return with_own_rule(game, state, options)
    return Deepening(game, state, **options)
