"""Matches between two players."""

import os
import secrets
import warnings
from bisect import insort
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from itertools import islice
from random import Random
from threading import Event
from typing import Any, TextIO

from gamesearch import options
from gamesearch.errors import OptionError
from gamesearch.game import Game, Move, State, require_game
from gamesearch.kernel.primitives import clock as wall_clock
from gamesearch.kernel.rules import Rules
from gamesearch.matches.openings import Opening, openings
from gamesearch.matches.records import GameRecord, MatchResult
from gamesearch.matches.referee import MatchError, Referee, shared_generators_restored, watch_over
from gamesearch.players.basic import Player, SearchPlayer, own_clock
from gamesearch.players.history import History
from gamesearch.players.searcher import is_library_searcher
from gamesearch.runtime.executors import Dispatcher, require_executor
from gamesearch.runtime.limits import Limits
from gamesearch.runtime.shipping import Failure, Payload
from gamesearch.runtime.sides import check_numbering
from gamesearch.runtime.time_control import Clock

__all__ = ["GameRecord", "MatchError", "MatchResult", "match"]

Fixture = tuple[int, Opening]
"""A game's number, and its opening."""

# Quick games go to workers several at a time, in jobs of about this length.
_JOB_SECONDS = 0.2
_POLL_SECONDS = 0.05


def match(
    game: Game[State, Move],
    a: Player[State, Move],
    b: Player[State, Move],
    *,
    games: int = 100,
    seed: int | None = None,
    state: State | None = None,
    history: Iterable[State] | None = None,
    clock: Clock | None = None,
    opening: int | None = None,
    max_plies: int = 1000,
    names: tuple[str, str] | None = None,
    record: str | os.PathLike[str] | TextIO | None = None,
    progress: Callable[[MatchResult], object] | None = None,
    stop: Event | None = None,
    executor: Executor | None = None,
) -> MatchResult:
    """Play `a` against `b`, in pairs of games that share a random opening and swap sides.

    `opening` is its length in plies; by default, just long enough for the pairs to differ. A game
    that reaches `max_plies` is a draw. Each finished game is added to the file `record` as a line
    of JSON, and then `progress` is called with the result so far.

    `clock` is each player's time for a game, unless it is a `SearchPlayer` that was made with its
    own. A player who oversteps it loses. `history` has the states before `state`, oldest first.

    Any exception that ends the match, even `KeyboardInterrupt`, has the finished games as `result`.
    """
    referee = _referee(game, (a, b), state, history, clock, names, seed, max_plies)
    games = options.whole_number("games", games, 1)
    opening = None if opening is None else options.whole_number("opening", opening, 0)
    Limits(stop=stop, progress=progress)  # This checks the two arguments.
    stopped = stop.is_set if stop else lambda: False
    if executor is not None:
        require_executor(executor)

    records: list[GameRecord] = []

    def so_far() -> MatchResult:
        return MatchResult(names=referee.names, seed=referee.seed, records=tuple(records))

    with ExitStack() as stack:
        file = _opened(record, stack)
        stack.enter_context(shared_generators_restored())
        fixtures = _fixtures(referee, games, opening)
        if executor is None:
            played = _play_here(referee, fixtures, stopped)
        else:
            played = _play_on(executor, referee, fixtures, games, stopped)
        try:
            for finished in stack.enter_context(closing(played)):
                insort(records, finished, key=lambda each: each.number)
                if file:
                    file.write(finished.to_json(referee.names) + "\n")
                    file.flush()
                if progress:
                    progress(so_far())
        except BaseException as error:
            vars(error)["result"] = so_far()
            raise

    result = so_far()
    if result.repeats:
        warnings.warn(
            f"{result.repeats} of the {result.games} games repeat an earlier one, so the result "
            "may be less sure than it looks. Use a longer opening, seeded players or fewer games.",
            stacklevel=2,
        )
    return result


def _referee(
    game: Game[State, Move],
    players: tuple[Any, Any],
    state: State | None,
    history: Iterable[State] | None,
    clock: Clock | None,
    names: tuple[str, str] | None,
    seed: int | None,
    max_plies: int,
) -> Referee[State, Move]:
    require_game(game)
    start = game.initial() if state is None else state
    past = History(game, start, () if history is None else history)
    if past.is_over:
        raise OptionError(f"A match cannot start in the state {start!r}: the game is over.")
    watch_over(game, start)
    check_numbering(Rules(game), start)
    a, b = (_checked_player(*each) for each in zip("ab", players, strict=True))
    if names is None:
        names = _name(a), _name(b)
    elif not isinstance(names, tuple | list) or [type(name) for name in names] != [str, str]:
        raise OptionError(f"names must be a pair of strings, not {names!r}")
    seed = secrets.randbits(32) if seed is None else options.whole_number("seed", seed, 0)
    max_plies = options.whole_number("max_plies", max_plies, 1)
    if not isinstance(clock, Clock | None):
        raise OptionError(f"clock must be a gamesearch.Clock, not {clock!r}")
    controls = own_clock(a) or clock, own_clock(b) or clock
    names = names[0], names[1]
    return Referee(game, start, (a, b), names, seed, max_plies, past.earlier, controls)


def _checked_player(role: str, player: Any) -> Any:
    if isinstance(player, type):
        raise OptionError(f"{role} is a class: pass an instance, {player.__name__}()")
    if not callable(player):
        raise OptionError(f"{role} must be a function (game, state) -> move, not {player!r}")
    if is_library_searcher(player):
        raise OptionError(f"{role} is a searcher: pass SearchPlayer({player.__name__}, ...)")
    # The copy has an empty table: no game would use a full one, and it is costly to send.
    return player.fresh(0) if isinstance(player, SearchPlayer) else player


def _name(player: object) -> str:
    if type(player).__str__ is not object.__str__:
        return str(player)
    return getattr(player, "__name__", type(player).__name__)


def _opened(record: Any, stack: ExitStack) -> TextIO | None:
    if isinstance(record, str | os.PathLike):
        return stack.enter_context(open(record, "a", encoding="utf-8"))
    if record is not None and not hasattr(record, "write"):
        raise OptionError(f"record must be a path or a text file, not {record!r}")
    file: TextIO | None = record
    return file


def _fixtures(referee: Referee[Any, Any], games: int, plies: int | None) -> Iterator[Fixture]:
    random = Random(f"{referee.seed} openings")
    start = History(referee.game, referee.start, referee.earlier)
    source = openings(start, plies, (games + 1) // 2, random)
    for first in range(1, games + 1, 2):
        try:
            watch = watch_over(referee.game, referee.start)
            opening = next(source)
            if watch:
                watch.require_unchanged()
        except Exception as error:
            raise MatchError(
                f"In the opening of game {first}, the rules raised {type(error).__name__}: {error}"
            ) from error
        yield first, opening
        if first < games:
            yield first + 1, opening


def _play_here(
    referee: Referee[Any, Any], fixtures: Iterator[Fixture], stopped: Callable[[], bool]
) -> Generator[GameRecord]:
    for number, opening in fixtures:
        record = referee.play(number, opening, stopped)
        if record is None:
            return
        yield record


def _play_on(
    executor: Executor,
    referee: Referee[Any, Any],
    fixtures: Iterator[Fixture],
    games: int,
    stopped: Callable[[], bool],
) -> Generator[GameRecord]:
    batch = 1
    with Dispatcher[None](executor, referee, "the game and the players") as dispatcher:
        while (games or dispatcher.jobs) and not stopped():
            # A second job for each worker waits in line, so that none is idle.
            while games and len(dispatcher.jobs) < 2 * dispatcher.size:
                size = max(1, min(batch, games // (2 * dispatcher.size)))
                dispatcher.submit(None, _play_batch, list(islice(fixtures, size)))
                games -= size
            failures = []
            for _, (records, seconds, failure) in dispatcher.finished(_POLL_SECONDS):
                yield from records
                batch = min(2 * batch, int(_JOB_SECONDS * len(records) / seconds)) or 1
                failures += [failure] if failure else []
            if failures:
                error, cause = failures[0]
                raise error.error from cause.error


def _play_batch(
    payload: Payload[Referee[Any, Any]], fixtures: list[Fixture]
) -> tuple[list[GameRecord], float, tuple[Failure, Failure] | None]:
    """A worker's job: the games that it finished, its time, and any error with its cause."""
    records, failure, started = [], None, wall_clock()
    try:
        with shared_generators_restored():
            for record in _play_here(payload.contents, iter(fixtures), payload.called_off.is_set):
                records.append(record)
    except MatchError as error:
        failure = Failure(type(error)(*error.args)), Failure(error.__cause__ or error)
    return records, max(wall_clock() - started, 1e-6), failure
