"""The positions of a run, from POSITION or `--file`, and answering them one after another."""

import argparse
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, TypeAlias, TypeVar

import cloudpickle

from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame, load_position
from gamesearch.cli.failures import FAILED, INTERRUPTED
from gamesearch.cli.position_file import Entry, read_positions, read_text
from gamesearch.cli.watch import Watch
from gamesearch.errors import FormatError, GameError, LimitError, OptionError
from gamesearch.game import parse
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result
from gamesearch.runtime.executors import Dispatcher
from gamesearch.runtime.shipping import Payload

Answer = TypeVar("Answer")
Answered: TypeAlias = tuple[Entry, Answer | str]
"""A position with its answer, or with why it has none."""

_JOBS_FOR_EACH_WORKER = 4
_POLL_SECONDS = 0.1


def load_entries(args: argparse.Namespace, game: AnyGame) -> list[Entry]:
    if args.file is None:
        return [Entry(None, args.position or "", load_position(game, args.position))]
    if args.position is not None:
        raise OptionError("give a POSITION or --file, not both")
    if args.file == "-" and sys.stdin.isatty():
        output.note("Type the positions, one to a line, and then Ctrl-D.")
    entries = list(read_positions(game, read_text(args.file)))
    if not entries:
        raise FormatError(f"there is no position in {_source(args)}")
    return entries


def in_turn(
    entries: Sequence[Entry], answer: Callable[..., Answer], watch: Watch
) -> Iterator[Answered[Answer]]:
    """Call `answer(state, stop=, progress=)` for each position, until Ctrl-C."""
    for number, entry in enumerate(entries, start=1):
        if watch.interrupted:
            return
        hooks = watch.hooks(entry.state, f"{number} of {len(entries)}: " * (len(entries) > 1))
        if entry.line_number is None:
            yield entry, answer(entry.state, **hooks)
        else:
            yield entry, entry.error or _or_cause(answer, entry.state, **hooks)


def spread(
    entries: Sequence[Entry], game: AnyGame, searcher: Searcher, executor: Executor, watch: Watch
) -> Iterator[Answered[Result[Any]]]:
    """Solve the positions on the executor's workers, and give the answers in order."""
    done: dict[int, Any] = {index: each.error for index, each in enumerate(entries) if each.error}
    waiting = [index for index in reversed(range(len(entries))) if index not in done]
    given = 0
    with Dispatcher[int](executor, (game, searcher), "the game") as dispatcher:
        try:
            while given < len(entries):
                while waiting and len(dispatcher.jobs) < _JOBS_FOR_EACH_WORKER * dispatcher.size:
                    index = waiting.pop()
                    dispatcher.submit(index, _solve_on_worker, entries[index].text)
                watch.show(f"{given + len(done)} of {len(entries)} positions")
                for index, answer in dispatcher.finished(_POLL_SECONDS):
                    done[index] = pickle.loads(answer)
                while given in done:
                    given += 1
                    yield entries[given - 1], done.pop(given - 1)
        except KeyboardInterrupt:  # Answers that wait behind a slow one are not to be lost.
            yield from ((entries[index], done[index]) for index in sorted(done))
            raise


def report(
    answers: Iterable[Answered[Answer]],
    args: argparse.Namespace,
    watch: Watch,
    say: Callable[[Entry, Answer], None],
    as_json: Callable[[Entry, Answer], dict[str, Any]],
) -> int:
    """Print each answer as it comes, and return the exit code."""
    code = 0
    for entry, answer in answers:
        if watch.interrupted:
            output.note("Interrupted. The best so far:")
        place = {} if entry.line_number is None else {"line_number": entry.line_number}
        head = place | {"position": entry.text}
        if isinstance(answer, str):
            code = FAILED
            output.note(f"error: {_source(args)}, line {entry.line_number}: {answer}")
            if args.json:
                output.say_json(head | {"error": answer})
        elif args.json:
            output.say_json(head | as_json(entry, answer))
        else:
            say(entry, answer)
    return INTERRUPTED if watch.interrupted else code


def _solve_on_worker(payload: Payload[tuple[AnyGame, Searcher]], text: str) -> bytes:
    # States and moves may be of the user's own classes, which plain pickle cannot find here.
    game, searcher = payload.contents
    answer: bytes = cloudpickle.dumps(_or_cause(searcher, game, parse(game, text)))
    return answer


def _or_cause(answer: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer | str:
    """A fault that may lie in this one position must not cost the user the others."""
    try:
        return answer(*arguments, **options)
    except (GameError, LimitError) as error:
        return str(error)


def _source(args: argparse.Namespace) -> str:
    return "standard input" if args.file == "-" else str(args.file)
