"""The claims of the members that few searches use, such as `payoffs`, on a survey's states."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any

from gamesearch.checking.checked_game import CheckedGame
from gamesearch.checking.fault import Fault, bad_answer, brief
from gamesearch.checking.graph import SeenState
from gamesearch.engine.solve.shallow_search import gives_ordering_depth
from gamesearch.game import CHANCE, index_of, method_of
from gamesearch.kernel.banked_score import gives_banked_score, is_exact, plus
from gamesearch.kernel.keys import hashable
from gamesearch.kernel.primitives import as_float, clock, numbers_in
from gamesearch.kernel.rules import key_function
from gamesearch.runtime.extras import UnusableMember, playout_weight_of, with_payoffs
from gamesearch.runtime.payoffs import payoffs_fault
from gamesearch.score import as_outcome, is_forced

_BANKED = ("banked_score", "without_score")
_FEWEST_STATES = 200
_ADD_UP = (
    "A state must be worth `banked_score` plus the value of `without_score`. If the score can end "
    "the game or decide who wins, leave both methods out."
)


class ExtraChecks:
    """A method that only shares a member's name gets a warning, since searches do without it."""

    def __init__(self, checked: CheckedGame, start: Any) -> None:
        self.checked, game = checked, checked.game
        self.warnings: list[str] = []
        self.players = 0
        self._entries: list[tuple[SeenState, object, float]] = []
        """Each key under which a table may hold a state's value, less what score."""
        if payoffs := method_of(game, "payoffs", 1):
            try:
                self.players = with_payoffs(game, start, None, estimating=False).players
                checked.methods["payoffs"] = payoffs
            except UnusableMember as reason:
                self.warnings.append(f"{reason} So `mcts` does not use it, and `maxn` cannot.")
        elif method_of(game, "payoffs", 2):
            self.warnings.append(
                "`payoffs` takes a second argument, so `mcts` does not use it, and `maxn` cannot. "
                "They need `payoffs(state)`, which gives a number for each player."
            )
        try:
            if weight := playout_weight_of(game, start):
                checked.methods["playout_weight"] = weight
        except UnusableMember as reason:
            self.warnings.append(f"{reason} So `mcts` does not use it.")
        if gives_banked_score(game):
            checked.methods |= {name: getattr(game, name) for name in _BANKED}
            checked.methods["table key"] = key_function(game)
        elif method_of(game, "banked_score", 1) and not method_of(game, "without_score", 1):
            self.warnings.append("`banked_score` is not used, as there is no `without_score`.")
        elif method_of(game, "without_score", 1) and not method_of(game, "banked_score", 1):
            self.warnings.append("`without_score` is not used, as there is no `banked_score`.")
        if gives_ordering_depth(game):
            checked.methods["ordering_depth"] = game.ordering_depth
        elif method_of(game, "ordering_depth", 1) and not getattr(game, "evaluate", None):
            self.warnings.append("`ordering_depth` is not used, as there is no `evaluate`.")
        elif "ordering_depth" in dir(game) and not method_of(game, "ordering_depth", 1):
            self.warnings.append(
                "`ordering_depth` is not used, as it is not a method `ordering_depth(self, state)`."
            )

    def run(self, nodes: list[SeenState], seconds: float) -> None:
        """Raise `Fault` for a false claim. If time is short, the ends of games come first."""
        checks, deadline = list(self._checks()), clock() + seconds
        for count, node in enumerate(sorted(nodes, key=lambda node: not node.is_over)):
            if not checks or (count > _FEWEST_STATES and not node.is_over and clock() > deadline):
                break
            for check in checks:
                check(node)
        _check_entries(self._entries)

    def _checks(self) -> Iterator[Callable[[SeenState], None]]:
        if "payoffs" in self.checked.methods:
            yield self._check_payoffs
        if "playout_weight" in self.checked.methods:
            yield self._check_weights
        if "banked_score" in self.checked.methods:
            yield self._check_banked_score
        if "ordering_depth" in self.checked.methods:
            yield self._check_ordering_depth

    def _check_payoffs(self, node: SeenState) -> None:
        ask, answers = self.checked.ask, node.answers
        if node.is_over:
            answer = ask("payoffs", node)
            if fault := payoffs_fault(answer, ask("outcome", node), self.players):
                raise bad_answer("payoffs", node, answer, f"{fault}.")
        elif answers.to_move >= self.players:
            remedy = f"`payoffs` has numbers only for the players from 0 to {self.players - 1}."
            raise bad_answer("to_move", node, answers.to_move, remedy)
        elif "evaluate" in self.checked.methods:
            answer = ask("evaluate", node)
            if len(list(numbers_in(answer))) not in (0, self.players):
                remedy = f"Give an estimate for each of the {self.players} players."
                raise bad_answer("evaluate", node, answer, remedy)

    def _check_weights(self, node: SeenState) -> None:
        if node.is_over or node.answers.to_move == CHANCE:
            return
        for move in node.answers.moves:
            answer = self.checked.ask("playout_weight", node, move)
            if not 0 <= as_float(answer) < math.inf:
                remedy = "Return a finite number, 0 or more."
                raise bad_answer("playout_weight", node, answer, remedy, move)

    def _check_ordering_depth(self, node: SeenState) -> None:
        if node.is_over or node.answers.to_move == CHANCE:
            return
        answer = self.checked.ask("ordering_depth", node)
        if math.isnan(as_float(answer)):
            remedy = "Return a number of plies, or 0 for no shallow search."
            raise bad_answer("ordering_depth", node, answer, remedy)

    def _check_banked_score(self, node: SeenState) -> None:
        """The state and its copy without a score must go on alike, a constant score apart."""
        score, bare = self._score(node), self._without_score(node)
        try:
            self._compare_with_bare(node, bare, score)
        except Fault as fault:
            if fault.__cause__ is None:
                raise
            raise _false_score(node, bare, f"the rules raise {fault.__cause__!r} for it") from fault

    def _compare_with_bare(self, node: SeenState, bare: SeenState, score: float) -> None:
        ask, answers = self.checked.ask, node.answers
        fault = partial(_false_score, node, bare)
        if answers.outcome is not None and not is_forced(answers.outcome):
            self._require_exact("outcome", node, answers.outcome)
        if self._outcome(bare, score) != answers.outcome:
            raise fault(
                f"`outcome` is {ask('outcome', node)!r}, but without the banked {score:g} it is "
                f"{ask('outcome', bare)!r}"
            )
        if node.is_over:
            return
        if ask("to_move", bare) != answers.to_move:
            raise fault("another player is to move")
        if answers.to_move == CHANCE:
            return  # Only `solve` uses the hint.
        self._entries += (node, ask("table key", bare), score), (node, ask("table key", node), 0)
        moves = ask("moves", bare)
        places = [index_of(move, moves) for move in answers.moves]
        if len(moves) != len(answers.moves) or None in places:
            raise fault("the moves are not the same")
        for index, child in node.children.items():
            twin = self._beside(node, ask("play", bare, moves[places[index]]))
            after = f"after the move {brief(answers.moves[index])}"
            if self._score(child) != score + self._score(twin):
                gains = self._score(child) - score, self._score(twin)
                raise fault(f"{after} the score gains {gains[0]:g} in one, and {gains[1]:g} here")
            keys = [ask("table key", self._without_score(each)) for each in (child, twin)]
            is_same = child.is_over or index_of(keys[0], keys[1:]) is not None
            if not is_same or self._outcome(twin, score) != child.answers.outcome:
                raise fault(f"{after} the two differ in more than the score")

    def _score(self, node: SeenState) -> float:
        return self._require_exact("banked_score", node, self.checked.ask("banked_score", node))

    def _require_exact(self, name: str, node: SeenState, answer: object) -> float:
        if not is_exact(as_float(answer)):
            remedy = "A banked score needs whole numbers, halves or quarters, which add exactly."
            raise bad_answer(name, node, answer, remedy)
        return as_float(answer)

    def _without_score(self, node: SeenState) -> SeenState:
        return self._beside(node, self.checked.ask("without_score", node))

    def _beside(self, node: SeenState, state: object) -> SeenState:
        """A state that play may never reach. A fault in it is shown where `node` is."""
        return SeenState(state, self.checked.snapshot(state), node.parent, node.move)

    def _outcome(self, node: SeenState, score: float) -> float | None:
        outcome = self.checked.ask("outcome", node)
        return None if outcome is None else plus(as_outcome(as_float(outcome)), score)


def _check_entries(entries: list[tuple[SeenState, object, float]]) -> None:
    """One table has entries for states with a score and without, so `key` must suit both."""
    lows: dict[Hashable, tuple[float, SeenState]] = {}
    for node, key, score in entries:
        low = plus(node.low, -score), node
        lows[hashable(key)] = max(lows.get(hashable(key), low), low, key=itemgetter(0))
    for node, key, score in entries:
        least, other = lows[hashable(key)]
        if least > plus(node.high, -score):
            raise Fault(
                "false banked score",
                f"`key` gives {brief(key, 80)} for two states of different value, when the score "
                "is taken out of one or both by `without_score`.",
                "Let the key tell those states apart too. It cannot leave out a count that "
                "follows from the scores.",
                [other, node],
            )


def _false_score(node: SeenState, bare: SeenState, difference: str) -> Fault:
    problem = f"`without_score` gives {brief(bare.state)}, which is another game: {difference}."
    return Fault("false banked score", problem, _ADD_UP, [node])
