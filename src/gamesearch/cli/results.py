"""Results in words, in tables and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gamesearch.adapters import Chess
from gamesearch.algorithms.maxn import maxn
from gamesearch.cli import output
from gamesearch.cli.arguments import BUNDLED, AnyGame
from gamesearch.coach.explain import idea_of, is_draw, rounded, worth
from gamesearch.coach.sampling import players_in_order
from gamesearch.game import CHANCE, line_names
from gamesearch.games.text import MARKS
from gamesearch.result import Bound, Result, winning_side
from gamesearch.runtime.extras import has_rival_opponents
from gamesearch.runtime.vectors import verdict_of
from gamesearch.score import is_forced, plies_to_end
from gamesearch.tracing.wording import counted

_LONGEST_LINE = 12


def player_name(game: AnyGame, player: int) -> str:
    """The player's name as the board shows it, or else the player's number."""
    if player == CHANCE:
        return "Chance"
    if isinstance(game, tuple(BUNDLED.values())):
        return MARKS[player]
    if isinstance(game, Chess):
        return ("White", "Black")[player]
    return f"Player {player}"


def ending(game: AnyGame, state: Any) -> str:
    """How a finished game came out."""
    outcome = game.outcome(state)
    if outcome is None:  # Nothing else ends a game that has no outcome.
        return "It is a draw by repetition."
    if has_rival_opponents(game):
        end = maxn(game, state, jit=False)
        scores = [_payoff(each) for each in end.payoffs or ()]
        shown = f" The payoffs are {', '.join(scores)}."
        if end.winner is None:
            return f"No one player wins.{shown}"
        return f"{player_name(game, end.winner)} wins.{shown}"
    if not outcome:
        return "It is a draw."
    wins = _wins(game, 0 if outcome > 0 else 1)
    is_margin = abs(outcome) != 1 and not is_forced(outcome)  # Many games score a win as 1.
    return f"{wins} by {rounded(abs(outcome))}." if is_margin else f"{wins}."


def _payoff(payoff: float) -> str:
    return ("WIN" if payoff > 0 else "LOSS") if is_forced(payoff) else rounded(payoff)


def loss_on_time(game: AnyGame, player: int) -> str:
    return f"{player_name(game, player)} has run out of time. {_wins(game, int(player == 0))}."


def verdict(game: AnyGame, state: Any, result: Result[Any]) -> str:
    """Who wins, or as much as is known of that."""
    if result.payoffs is not None:
        return ("" if result.solved else "not solved; ") + verdict_of(result)
    exact, first = result.bound is Bound.EXACT, player_name(game, 0)
    if (winner := winning_side(result)) is not None:
        wins = _wins(game, winner)
        if result.plies is None:
            margin = f" by {'' if exact else 'at least '}{rounded(abs(result.value))}"
            return wins if is_forced(result.value) or abs(result.value) < 1e-300 else wins + margin
        if result.plies == 0:
            return wins.replace("wins", "has won").replace("loses", "has lost")
        return f"{wins} {'in' if exact else 'within'} {_plies(result.plies)}"
    if result.solved:
        average = f"{rounded(result.value, '+')} for {first} on average"
        return "a draw" if is_draw(game, state, result) else average
    if exact:
        return f"not solved; about {rounded(result.value, '+')} for {first}"
    lower = result.bound is Bound.LOWER
    if is_forced(result.value):
        plies, side = plies_to_end(result.value), player_name(game, int(lower))
        known = f"; {side} cannot win in under {_plies(plies)}" if plies > 1 else ""
        return f"not solved{known}"
    return f"not solved; at {'least' if lower else 'most'} {rounded(result.value, '+')} for {first}"


def work(result: Result[Any]) -> str:
    nodes = counted(result.stats.nodes, "node")
    if playouts := vars(result).get("playouts"):
        return f"{counted(playouts, 'playout')}, {nodes}"
    return f"depth {result.depth}, {nodes}" if result.depth and not result.solved else nodes


def work_line(ratings: Sequence[Result[Any]]) -> str:
    """The work of a whole analysis, which each move's result carries."""
    result = next((each for each in ratings if not each.solved), ratings[0])
    return f"Work: {work(result)}, {result.stats.seconds:.3f} s"


def summary(game: AnyGame, state: Any, result: Result[Any]) -> str:
    """One line, for progress and for lists of positions."""
    move = f", move {line_names(game, state, result.line[:1])[0]}" if result.line else ""
    return f"{verdict(game, state, result)}{move} ({work(result)})"


def say_result(game: AnyGame, state: Any, result: Result[Any]) -> None:
    names = line_names(game, state, result.line)
    output.say(f"Result:    {verdict(game, state, result)}")
    if names:
        output.say(f"Best move: {names[0]}")
    if len(names) > 1:
        output.say(f"Line:      {' '.join(names)}")
    output.say(f"Work:      {work(result)}, {result.stats.seconds:.3f} s")


def say_ratings(
    game: AnyGame, state: Any, results: Sequence[Result[Any]], *, lines: bool = False
) -> None:
    """A table of the moves, with what each is worth to the player who makes it."""
    names = [line_names(game, state, result.line) for result in results]
    columns = {
        "Move": [line[0] for line in names],
        f"For {player_name(game, game.to_move(state))}": [
            worth(game, state, result) for result in results
        ],
        "Idea": [idea_of(game, state, result.line[0]) or "" for result in results],
        "Visits": [f"{vars(result).get('visits', '')}" for result in results],
        "Line": [_shortened(line) if lines and len(line) > 1 else "" for line in names],
    }
    columns = {header: cells for header, cells in columns.items() if any(cells)}
    output.say_table(list(columns), zip(*columns.values(), strict=True))
    if any((result.plies or 0) > 1 for result in results):
        output.say("Wins and losses are counted in plies: moves by either side, this one included.")


def as_json(game: AnyGame, state: Any, result: Result[Any]) -> dict[str, Any]:
    """The fields of `Result`, with moves by their names. Values are from player 0's side."""
    names = line_names(game, state, result.line)
    fields: dict[str, Any] = {"move": names[0] if names else None, "value": result.value}
    fields |= {"bound": result.bound.value, "line": names}
    rest = ("depth", "solved", "winner", "plies", "playouts", "visits")
    own = {name: vars(result)[name] for name in rest if name in vars(result)}
    if result.payoffs is not None:
        own["payoffs"] = list(result.payoffs)
    return fields | own | {"stats": asdict(result.stats)}


def _wins(game: AnyGame, winner: int) -> str:
    """Such as "X wins". Several players who oppose player 0 win together."""
    name = player_name(game, winner)
    if name == "Player 1" and max(players_in_order(game, game.initial()), default=0) > 1:
        return "Player 0 loses"
    return f"{name} wins"


def _plies(count: int) -> str:
    return counted(count, "ply", "plies")


def _shortened(names: list[str]) -> str:
    return " ".join(names[:_LONGEST_LINE]) + (" ..." if len(names) > _LONGEST_LINE else "")
