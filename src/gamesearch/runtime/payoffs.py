"""Reading a game's `Extras` in a kernel: numbers for each player, and the weights of moves."""

from math import inf
from typing import Any

from gamesearch.errors import GameError
from gamesearch.game import CHANCE, Move, State
from gamesearch.kernel.primitives import as_float, numbers_in
from gamesearch.kernel.record import Floats, in_python
from gamesearch.kernel.rules import Rules
from gamesearch.runtime.chance import ChanceChecks
from gamesearch.runtime.counters import _EVALUATION_NODES
from gamesearch.runtime.limits import Limits
from gamesearch.score import PAYOFF_LIMIT, WIN, as_outcome, delayed, is_forced

# Wide enough for payoffs that were rounded to single precision.
_TOLERANCE = 1e-6


def is_payoff(number: float) -> bool:
    return abs(number) < PAYOFF_LIMIT or abs(as_outcome(number)) == WIN


def agrees(payoff: float, outcome: float) -> bool:
    """Whether player 0's payoff is what `outcome` says."""
    payoff, outcome = as_outcome(payoff), as_outcome(outcome)
    if is_forced(outcome):
        return payoff == outcome
    return abs(payoff - outcome) <= _TOLERANCE * max(1.0, abs(outcome))


def payoffs_fault(answer: object, outcome: object, players: int = 0) -> str:
    """What is wrong with an answer of `payoffs`, or "". `players` is 0 if that is not known."""
    numbers = list(numbers_in(answer))
    if not numbers:
        return "It must be a tuple, a list or an array, with a number for each player"
    if players and len(numbers) != players:
        return f"It must have a number for each of the {players} players"
    if not all(map(is_payoff, numbers)):
        return "Each payoff must be WIN, LOSS, or a number below 10**9 in size"
    if not agrees(numbers[0], as_float(outcome)):
        return f"The first payoff is player 0's, and must be what `outcome` gives, {outcome!r}"
    return ""


class PayoffChecks(ChanceChecks):
    """The counters of a search in which each player may have a payoff of their own."""

    players: int
    payoffs: Floats
    """What `read_payoffs` or `read_estimates` last found, by player."""

    def __init__(self, rules: Rules[Any, Any], limits: Limits) -> None:
        super().__init__(rules, limits)
        self.players = rules.extras.players
        self.payoffs = self.float_buffer(max(1, self.players))

    def mover(self, game: Rules[State, Move], state: State) -> int:
        """The player to move, who must have a payoff. It refuses chance."""
        player = as_float(game.to_move(state))
        if not 0 <= player < self.players or player != int(player):
            if player == CHANCE:
                self.met_chance(state)
            self.has_no_payoff(state)
        return int(player)

    def read_payoffs(
        self, game: Rules[State, Move], state: State, outcome: float, ply: int
    ) -> None:
        """As `final_value`, for every player."""
        first, count = self.final_value(state, outcome, ply), 0
        for payoff in numbers_in(game.payoffs(state)):
            is_sound = agrees(payoff, as_float(outcome)) if count == 0 else is_payoff(payoff)
            if count == self.players or not is_sound:
                self.bad_payoffs(state)
            self.payoffs[count] = delayed(as_outcome(payoff), ply)
            count += 1
        if count != self.players:
            self.bad_payoffs(state)
        self.payoffs[0] = first

    def read_estimates(self, game: Rules[State, Move], state: State) -> None:
        """As `estimate`, for every player. With no evaluator they are all 0."""
        self.leaves += 1
        self.estimates += 1
        if not game.has_evaluate_all:
            for player in range(self.players):
                self.payoffs[player] = 0.0
            return
        self.check_at -= _EVALUATION_NODES
        count = 0
        for estimate in numbers_in(game.evaluate_all(state)):
            if count == self.players:
                self.bad_estimates(state)
            self.payoffs[count] = self.as_estimate(state, estimate)
            count += 1
        if count != self.players:
            self.bad_estimates(state)

    def playout_weight(self, game: Rules[State, Move], state: State, move: Move) -> float:
        weight = as_float(game.playout_weight(state, move))
        if not 0 <= weight < inf:
            self.bad_weight(state, move)
        return weight

    @in_python
    def has_no_payoff(self, state: State) -> None:
        raise GameError(
            f"`to_move` returned {self.rules.to_move(state)!r} for the state {state!r}, but "
            f"`payoffs` has numbers only for the players from 0 to {self.players - 1}."
        )

    @in_python
    def bad_payoffs(self, state: State) -> None:
        answer = self.rules.payoffs(state)
        fault = payoffs_fault(answer, self.rules.outcome(state), self.players)
        raise GameError(
            f"`payoffs` returned {answer!r} for the state {state!r}. "
            f"{fault or 'It must give the same answer each time'}."
        )

    @in_python
    def bad_estimates(self, state: State) -> None:
        raise GameError(
            f"`evaluate` returned {self.rules.evaluate_all(state)!r} for the state {state!r}. "
            f"It must give an estimate for each of the {self.players} players."
        )

    @in_python
    def bad_weight(self, state: State, move: Move) -> None:
        raise GameError(
            f"`playout_weight` returned {self.rules.playout_weight(state, move)!r} for the move "
            f"{move!r} in the state {state!r}. It must be a finite number, 0 or more."
        )
