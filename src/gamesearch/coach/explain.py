"""The coach: how a move compares with the best one, and the line that punishes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from threading import Event
from typing import Any, Generic

from gamesearch.algorithms.expectiminimax import expectiminimax
from gamesearch.coach.rating import rate_each_move
from gamesearch.coach.sampling import has_chance
from gamesearch.engine.analyze import analyze
from gamesearch.errors import GameError, OptionError
from gamesearch.game import CHANCE, Game, Move, State, find_move, index_of, move_name, require_game
from gamesearch.games.ideas import ideas
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.kernel.rules import Evaluator
from gamesearch.players.searcher import Searcher
from gamesearch.result import Bound, Move_co, Result, value_to, winning_side
from gamesearch.score import is_forced, plies_to_end
from gamesearch.table import Table


@dataclass(frozen=True, kw_only=True)
class Explanation(Generic[Move_co]):
    """A move beside the best one. It prints as a few sentences."""

    move: Move_co
    played: Result[Move_co]
    """What `move` leads to."""
    best: Result[Move_co]
    """What the best move leads to. If `move` is as good as any, this is `played`."""
    mistake: bool
    """Whether `move` is proven to cost something. A slower win or a lower estimate does not."""
    idea: str | None
    """In tic-tac-toe, the idea of the best move, such as "block" or "fork"."""
    _text: str = field(repr=False)

    @property
    def line(self) -> tuple[Move_co, ...]:
        """`move`, and best play after it: for a mistake, the line that punishes it."""
        return self.played.line

    def __str__(self) -> str:
        return self._text


def explain(
    game: Game[State, Move],
    state: State | None,
    move: Move | str,
    *,
    depth: int | None = None,
    evaluate: Evaluator[State] | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    stop: Event | None = None,
    table: Table | None = None,
    jit: bool | None = None,
) -> Explanation[Move]:
    """Compare `move`, or the move of that name, with the best. No limit means to the game's end.

    The moves are weighed by `analyze`, or in a game with chance by `expectiminimax`.
    """
    require_game(game)
    if state is None:
        state = game.initial()
    move = find_move(game, state, move)
    if game.to_move(state) == CHANCE:
        raise GameError(f"Chance decides in the state {state!r}, so there is no choice to explain.")
    options: dict[str, Any] = {"depth": depth, "seconds": seconds, "nodes": nodes, "stop": stop}
    options |= {"evaluate": evaluate, "jit": jit}
    if not has_chance(game):
        results = analyze(game, state, table=table, **options)
    elif table is None:
        results = rate_each_move(Searcher(expectiminimax, options, extended=True), game, state)
    else:
        raise OptionError("table is of no use in a game with chance, so leave it out")
    return compare_with_best(game, state, move, results)


def compare_with_best(
    game: Game[State, Move], state: State, move: Move, results: Sequence[Result[Move]]
) -> Explanation[Move]:
    """Explain `move`, given a result for each legal move, best first."""
    played = results[index_of(move, [result.line[0] for result in results]) or 0]
    player = int(game.to_move(state))
    equals = [each for each in results if value_to(each, player) == value_to(results[0], player)]
    if played in equals:
        best = played
    else:
        best, played = (
            _most_instructive(game, state, equals),
            _with_a_block_at_the_end(game, state, played),
        )
    mistake = best is not played and (
        _proven_sign(played, player) < _proven_sign(best, player)
        or (played.solved and best.solved and not is_forced(value_to(played, player)))
    )
    return Explanation(
        move=move,
        played=played,
        best=best,
        mistake=mistake,
        idea=idea_of(game, state, best.line[0]),
        _text=_sentences(game, state, played, best, mistake),
    )


def worth(game: Game[State, Move], state: State, result: Result[Move]) -> str:
    """What a result means for the player to move: "wins in 3", "draws", "scores about +4"."""
    player = int(game.to_move(state))
    value, exact = value_to(result, player), result.bound is Bound.EXACT
    if result.payoffs is not None:
        if not is_forced(value):
            return f"scores {'' if result.solved else 'about '}{rounded(value, '+')}"
        verb = "win" if value > 0 else "lose"
        if not result.solved:
            return "wins" if result.winner == player else f"may {verb}"
        return f"{verb}s {'in' if exact else 'within'} {plies_to_end(value)}"
    if winning_side(result) is not None:
        verb = "wins" if _proven_sign(result, player) > 0 else "loses"
        if result.plies is not None:
            return f"{verb} {'in' if exact else 'within'} {result.plies}"
        return f"{verb} by {rounded(abs(value))}" if exact else verb
    if result.solved:
        return "draws" if is_draw(game, state, result) else f"averages {rounded(value, '+')}"
    if exact:
        return f"scores about {rounded(value, '+')}"
    if is_forced(value):
        return "is not decided"
    at_least = (result.bound is Bound.LOWER) == (player == 0)
    return f"scores at {'least' if at_least else 'most'} {rounded(value, '+')}"


def is_draw(game: Game[State, Move], state: State, result: Result[Move]) -> bool:
    """Whether a solved result is a draw, and not just an average of 0 over chance."""
    end = reduce(game.play, result.line, state)
    return result.value == 0 and (game.outcome(end) is not None or game.to_move(end) != CHANCE)


def rounded(value: float, sign: str = "") -> str:
    """A value to about four digits. With `sign="+"`, a positive value shows its sign."""
    if value == 0:
        return "0"
    return f"{value:{sign},.0f}" if abs(value) >= 1000 else f"{value:{sign}.4g}"


def idea_of(game: Game[State, Move], state: State, move: Move) -> str | None:
    """In tic-tac-toe, the most urgent idea that `move` follows."""
    return next((idea for idea, cells in _ideas(game, state).items() if move in cells), None)


def _ideas(game: object, state: Any) -> dict[str, frozenset[Any]]:
    # A subclass may have changed the rules, and then the ideas would mislead.
    return ideas(game, state) if type(game) is TicTacToe else {}


def _most_instructive(
    game: Game[State, Move], state: State, equals: list[Result[Move]]
) -> Result[Move]:
    """Of equally good moves, the one that follows the most urgent idea."""
    for cells in _ideas(game, state).values():
        for result in equals:
            if result.move in cells:
                return result
    return equals[0]


def _with_a_block_at_the_end(
    game: Game[State, Move], state: State, result: Result[Move]
) -> Result[Move]:
    """Against a fork all moves lose alike, but a line reads better if the loser blocks."""
    if result.plies != len(result.line) or len(result.line) < 3:
        return result
    state = reduce(game.play, result.line[:-2], state)
    threats = sorted(_ideas(game, state).get("block", ()))
    return replace(result, line=(*result.line[:-2], *threats[:2])) if len(threats) > 1 else result


def _proven_sign(result: Result[Any], player: int) -> int:
    """1 for a proven win, -1 for a proven loss, and 0 for all else."""
    if winning_side(result) is None:
        return 0
    if result.payoffs is not None:
        return 1 if result.winner == player else -1
    return 1 if (result.winner == 0) == (player == 0) else -1


def _sentences(
    game: Game[State, Move], state: State, played: Result[Move], best: Result[Move], mistake: bool
) -> str:
    name, result = move_name(game, state, played.line[0]), worth(game, state, played)
    better = move_name(game, state, best.line[0])
    if idea := idea_of(game, state, best.line[0]):
        better += f" ({idea})"
    proven = played.solved and best.solved
    if best is played:
        return f"{better} {'is' if proven else 'looks'} as good as any move: it {result}."
    instead = worth(game, state, best)
    if not mistake:
        return f"{name} {result}, but {better} {'is' if proven else 'looks'} better: it {instead}."
    verdict = f"{name} is a mistake: it {result}. Best is {better}, which {instead}."
    if len(played.line) == 1:
        return verdict
    return f"{verdict}\nBest play after {name}: {', '.join(_annotated(game, state, played)[1:])}."


def _annotated(game: Game[State, Move], state: State, result: Result[Move]) -> list[str]:
    names = []
    for move in result.line:
        found = _ideas(game, state)
        tactics = [idea for idea in ("win", "block", "fork") if move in found.get(idea, ())]
        note = "win" if "win" in tactics else " and ".join(tactics)
        names.append(move_name(game, state, move) + (f" ({note})" if note else ""))
        state = game.play(state, move)
    return names
