"""OpenSpiel's turn-based games of perfect information."""

from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

from gamesearch.adapters.optional import require
from gamesearch.errors import GameError, OptionError
from gamesearch.game import CHANCE
from gamesearch.score import LOSS, WIN

# In these games a state's text and the player to move decide all that can follow. In others the
# text leaves something out, such as a ko, a repetition or the moves left before a draw.
_KEYED_BY_TEXT = frozenset(
    {
        "breakthrough",
        "clobber",
        "connect_four",
        "dots_and_boxes",
        "gomoku",
        "hex",
        "mnk",
        "nim",
        "othello",
        "pentago",
        "tic_tac_toe",
    }
)
_UNSUITABLE = {
    "SIMULTANEOUS": "has simultaneous moves",
    "MEAN_FIELD": "is a mean-field game",
    "ONE_SHOT": "is a one-shot game",
    "IMPERFECT_INFORMATION": "has imperfect information",
    "SAMPLED_STOCHASTIC": "samples chance in secret, and does not list its outcomes",
}
_UNSUITABLE_FOR_SEVERAL = {"GENERAL_SUM": "is general-sum", "IDENTICAL": "is cooperative"}


class OpenSpiel:
    """An OpenSpiel game, or the name of one. States are `pyspiel.State`s, and moves its actions.

    An outcome is player 0's return, less an equal share of a constant sum. Where two players
    can only win, lose or draw, and there is no chance, it is `WIN`, `LOSS` or `DRAW`.
    """

    _needs_python = "its rules are in OpenSpiel, which only Python can call"

    def __init__(self, game: Any) -> None:
        pyspiel = require("pyspiel", adapter="OpenSpiel", package="open_spiel", extra="openspiel")
        if isinstance(game, str):
            game = _load(pyspiel, game)
        elif not isinstance(game, pyspiel.Game):
            raise OptionError(f"game must be a pyspiel.Game or the name of one, not {game!r}")
        _refuse_unsuitable(game)
        self.game = game
        self._name = str(game)
        kind, players = game.get_type(), game.num_players()
        self._told_by_text = kind.short_name in _KEYED_BY_TEXT
        self._scores_on_the_way = kind.reward_model.name == "REWARDS"
        constant_sum = kind.utility.name == "CONSTANT_SUM" and players > 1
        self._fair_share: float = game.utility_sum() / players if constant_sum else 0
        self._endings: dict[float, float] = {}
        low, high = game.min_utility(), game.max_utility()
        certain = kind.chance_mode.name == "DETERMINISTIC"
        if players == 2 and certain and (low, high) in ((-1, 1), (0, 1)):
            self._endings = {low: LOSS, high: WIN}

    def __repr__(self) -> str:
        return f"OpenSpiel({self._name.removesuffix('()')!r})"

    def initial(self) -> Any:
        return self.game.new_initial_state()

    def to_move(self, state: Any) -> int:
        player: int = state.current_player()
        # OpenSpiel's chance player is -1 too. Its lower numbers mark a game that is over.
        return player if player >= CHANCE else 0

    def moves(self, state: Any) -> list[int]:
        actions: list[int] = state.legal_actions()
        return actions

    def chances(self, state: Any) -> list[tuple[int, float]]:
        outcomes: list[tuple[int, float]] = state.chance_outcomes()
        return outcomes

    def play(self, state: Any, action: int) -> Any:
        return state.child(action)

    def outcome(self, state: Any) -> float | None:
        if not state.is_terminal():
            return None
        payoff: float = state.returns()[0]
        return self._endings.get(payoff, payoff - self._fair_share)

    def evaluate(self, state: Any) -> float:
        """Player 0's rewards so far, in a game that gives any before its end."""
        return state.returns()[0] if self._scores_on_the_way else 0

    def key(self, state: Any) -> Hashable:
        if self._told_by_text:
            return state.current_player(), str(state)
        # The history alone would not tell apart games that were set up from different positions.
        return state.history_str(), state.serialize()

    def render(self, state: Any) -> str:
        return str(state).rstrip("\n")

    def move_name(self, state: Any, action: int) -> str:
        name: str = state.action_to_string(state.current_player(), action)
        return name.strip()


def _load(pyspiel: Any, text: str) -> Any:
    name, names = text.partition("(")[0], pyspiel.registered_names()
    if name not in names:
        close = get_close_matches(name, names, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "See pyspiel.registered_names()."
        raise OptionError(f"OpenSpiel has no game called {name!r}. {hint}")
    try:
        return pyspiel.load_game(text)
    except (pyspiel.SpielError, ValueError, IndexError) as error:
        raise OptionError(f"OpenSpiel cannot load {text!r}: {str(error).strip()}") from None


def _refuse_unsuitable(game: Any) -> None:
    kind = game.get_type()
    reasons = _UNSUITABLE | (_UNSUITABLE_FOR_SEVERAL if game.num_players() > 1 else {})
    traits = (kind.dynamics, kind.information, kind.chance_mode, kind.utility)
    if found := [reasons[trait.name] for trait in traits if trait.name in reasons]:
        raise GameError(
            f"OpenSpiel's {kind.short_name} {' and '.join(found)}. gamesearch needs a turn-based "
            "game of perfect information, in which one side's gain is the other's loss."
        )
