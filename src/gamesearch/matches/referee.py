"""Playing one game of a match."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from numbers import Real
from random import Random
from typing import Any, Generic, NamedTuple

import numpy as np

from gamesearch.errors import GameError, GameSearchError, IllegalMoveError
from gamesearch.game import CHANCE, Game, Move, State, index_of, legal_moves, move_name
from gamesearch.kernel.move_references import resolve
from gamesearch.matches.clocks import started, timed_move
from gamesearch.matches.openings import Opening, random_move
from gamesearch.matches.records import Ending, GameRecord, MatchResult
from gamesearch.players.basic import Player
from gamesearch.players.history import History
from gamesearch.result import Result
from gamesearch.runtime import purity
from gamesearch.runtime.sides import NUMBERING
from gamesearch.runtime.time_control import Clock
from gamesearch.score import DRAW, LOSS, WIN, as_outcome, tidy


class MatchError(GameSearchError):
    """A player or the rules failed during a match. The exception that they raised is the cause."""

    result: MatchResult
    """The games that were finished."""


class IllegalPlayError(MatchError, IllegalMoveError):
    """A player returned a move that is not legal."""


class _Ply(NamedTuple):
    """One move of a game, and what it cost its player."""

    name: str
    mover: str | None = None
    nodes: int | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Referee(Generic[State, Move]):
    """All that decides a match's games. A game depends on no other, so it can run anywhere."""

    game: Game[State, Move]
    start: State
    players: tuple[Player[State, Move], Player[State, Move]]
    names: tuple[str, str]
    seed: int
    max_plies: int
    earlier: tuple[State, ...] = ()
    """The states before `start`."""
    controls: tuple[Clock | None, Clock | None] = (None, None)

    def play(self, number: int, opening: Opening, stopped: Callable[[], bool]) -> GameRecord | None:
        """The game with that number, from 1; or `None` if it is stopped."""
        plies: list[_Ply] = []
        pair, a_side = divmod(number - 1, 2)
        seeds = Random(f"{self.seed} game {number}")
        dice = Random(f"{self.seed} dice {pair}")  # Both games of a pair get the same luck.
        game, state = self.game, self.start
        clocks = list(map(started, self.controls))
        ended_by: Ending | None = None
        culprit = "the match"
        try:
            players = [_fresh(player, seeds.getrandbits(64)) for player in self.players]
            _seed_shared_generators(seeds.getrandbits(32))
            culprit = "the rules"
            history = History(game, state, self.earlier)
            play = purity.checked(game) if (watch := watch_over(game, state)) else game.play
            while (moves := legal_moves(game, state)) and len(plies) < self.max_plies:
                if stopped():
                    return None
                if len(plies) < len(opening):
                    move = resolve(opening[len(plies)], partial(legal_moves, game), state)
                    cost = _Ply("")
                elif game.to_move(state) == CHANCE:
                    move, cost = random_move(game, state, moves, dice), _Ply("")
                else:
                    who = int(_maximises(game, state) != (a_side == 0))
                    culprit = f"player {'ab'[who]} ({self.names[who]})"
                    choice, seconds = timed_move(players[who], history, clocks[who])
                    move = self._legal(choice, moves, state)
                    cost = _Ply("", "ab"[who], _nodes_of(players[who]), seconds)
                    culprit = "the rules"
                    if clock := clocks[who]:
                        clocks[who] = clock.after_move(seconds)
                        if clocks[who] is None:
                            ended_by = "time"
                            break
                plies.append(cost._replace(name=move_name(game, state, move)))
                history = history.then(play(state, move))
                state = history.state
                if history.is_repetition:
                    ended_by = "repetition"
                    break
            if watch:
                watch.require_unchanged()
            outcome = _outcome(game, state, ended_by)
        except Exception as error:
            raise _blame(error, culprit, number, plies) from error
        return GameRecord(
            number=number,
            a_side=a_side,
            moves=tuple(ply.name for ply in plies),
            opening=min(len(opening), len(plies)),
            outcome=outcome,
            movers=tuple(ply.mover for ply in plies),
            nodes=tuple(ply.nodes for ply in plies),
            seconds=tuple(ply.seconds for ply in plies),
            ended_by=ended_by,
        )

    def _legal(self, choice: object, moves: list[Move], state: State) -> Move:
        if (index := index_of(choice, moves)) is not None:
            return moves[index]
        shown = ", ".join(map(repr, moves[:30])) + (", ..." if len(moves) > 30 else "")
        raise _NotLegal(f"returned {choice!r}, which is not a legal move; those are {shown}")


class _NotLegal(IllegalMoveError):
    """Marks an illegal choice, as against an `IllegalMoveError` that a player raised."""


def watch_over(game: object, start: object) -> purity.RootWatch | None:
    """Check `play` as a search does. Every game starts from one object, which must not change."""
    if not purity.needs_watching(game, start):
        return None
    purity.try_first_moves(game, start)
    return purity.RootWatch(game, start)


def _blame(error: Exception, culprit: str, number: int, plies: list[_Ply]) -> MatchError:
    place = f"after {' '.join(ply.name for ply in plies)}" if plies else "at the start"
    if isinstance(error, _NotLegal):
        return IllegalPlayError(f"In game {number}, {place}, {culprit} {error}")
    return MatchError(
        f"In game {number}, {place}, {culprit} raised {type(error).__name__}: {error}"
    )


def _maximises(game: Game[State, Any], state: State) -> bool:
    player: object = game.to_move(state)
    if not isinstance(player, Real | np.bool_):  # One contestant would move for both "X" and "O".
        raise GameError(f"`to_move` returned {player!r} for the state {state!r}. {NUMBERING}.")
    return bool(player == 0)


def _outcome(game: Game[State, Any], state: State, ended_by: Ending | None) -> float | None:
    if ended_by == "time":  # It is worse than any payoff, so it never pays to let the flag fall.
        return LOSS if game.to_move(state) == 0 else WIN
    outcome: object = DRAW if ended_by == "repetition" else game.outcome(state)
    if outcome is None:
        return None
    if not isinstance(outcome, Real) or not np.isfinite(as_outcome(float(outcome))):
        raise GameError(f"`outcome` returned {outcome!r} for the state {state!r}.")
    return tidy(as_outcome(float(outcome)))


def _nodes_of(player: object) -> int | None:
    result = getattr(player, "last_result", None)
    return result.stats.nodes if isinstance(result, Result) else None


def _fresh(player: Any, seed: int) -> Any:
    """The player as it was before the match, so that no game depends on those before it."""
    if hasattr(player, "fresh"):
        return player.fresh(seed)
    try:
        return deepcopy(player)  # A function comes back as it is.
    except Exception:  # It holds a process, a lock or the like, so it cannot be copied.
        return player


def _seed_shared_generators(seed: int) -> None:
    """Seed the global generators, so that a player that calls `random.choice` is repeatable."""
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def shared_generators_restored() -> Iterator[None]:
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
