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
from gamesearch.cli.position_file import InputPosition, read_positions, read_text
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.errors import FormatError, GameError, LimitError, OptionError
from gamesearch.game import parse
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result
from gamesearch.runtime.executors import Dispatcher
from gamesearch.runtime.shipping import Payload

Answer = TypeVar("Answer")
Answered: TypeAlias = tuple[InputPosition, Answer | str]
"""A position with its answer, or with an error message."""

_JOBS_FOR_EACH_WORKER = 4
_POLL_SECONDS = 0.1


def load_batch(args: argparse.Namespace, game: AnyGame) -> list[InputPosition]:
    """The positions in `--file`, or else the one that POSITION describes."""
    if args.file is None:
        return [InputPosition(None, args.position or "", load_position(game, args.position))]
    if args.position is not None:
        raise OptionError("give a POSITION or --file, not both")
    if args.file == "-" and sys.stdin.isatty():
        output.note("Type the positions, one to a line, and then Ctrl-D.")
    positions = list(read_positions(game, read_text(args.file)))
    if not positions:
        raise FormatError(f"there is no position in {_source(args)}")
    return positions


def answer_in_turn(
    positions: Sequence[InputPosition], answer: Callable[..., Answer], progress: SearchProgress
) -> Iterator[Answered[Answer]]:
    """Call `answer(state, stop=, progress=)` for each position, until Ctrl-C."""
    for number, position in enumerate(positions, start=1):
        if progress.interrupted:
            return
        hooks = progress.hooks(
            position.state, f"{number} of {len(positions)}: " * (len(positions) > 1)
        )
        if position.line_number is None:
            yield position, answer(position.state, **hooks)
        else:
            yield position, position.error or _answer_or_error(answer, position.state, **hooks)


def solve_on_workers(
    positions: Sequence[InputPosition],
    game: AnyGame,
    searcher: Searcher,
    executor: Executor,
    progress: SearchProgress,
) -> Iterator[Answered[Result[Any]]]:
    """Solve the positions on the executor's workers, and give the answers in order."""
    done: dict[int, Any] = {index: each.error for index, each in enumerate(positions) if each.error}
    waiting = [index for index in reversed(range(len(positions))) if index not in done]
    delivered = 0
    with Dispatcher[int](executor, (game, searcher), "the game") as dispatcher:
        try:
            while delivered < len(positions):
                while waiting and len(dispatcher.jobs) < _JOBS_FOR_EACH_WORKER * dispatcher.size:
                    index = waiting.pop()
                    dispatcher.submit(index, _solve_on_worker, positions[index].text)
                progress.show(f"{delivered + len(done)} of {len(positions)} positions")
                for index, answer in dispatcher.finished(_POLL_SECONDS):
                    done[index] = pickle.loads(answer)
                while delivered in done:
                    delivered += 1
                    yield positions[delivered - 1], done.pop(delivered - 1)
        except KeyboardInterrupt:  # Answers that wait behind a slow one are not to be lost.
            yield from ((positions[index], done[index]) for index in sorted(done))
            raise


def report(
    answers: Iterable[Answered[Answer]],
    args: argparse.Namespace,
    progress: SearchProgress,
    say: Callable[[InputPosition, Answer], None],
    as_json: Callable[[InputPosition, Answer], dict[str, Any]],
) -> int:
    """Print each answer as it comes, and return the exit code."""
    code = 0
    for position, answer in answers:
        if progress.interrupted:
            output.note("Interrupted. The best so far:")
        place = {} if position.line_number is None else {"line_number": position.line_number}
        head = place | {"position": position.text}
        if isinstance(answer, str):
            code = FAILED
            output.note(f"error: {_source(args)}, line {position.line_number}: {answer}")
            if args.json:
                output.say_json(head | {"error": answer})
        elif args.json:
            output.say_json(head | as_json(position, answer))
        else:
            say(position, answer)
    return INTERRUPTED if progress.interrupted else code


def _solve_on_worker(payload: Payload[tuple[AnyGame, Searcher]], text: str) -> bytes:
    # States and moves may be of the user's own classes, which plain pickle cannot find here.
    game, searcher = payload.contents
    answer: bytes = cloudpickle.dumps(_answer_or_error(searcher, game, parse(game, text)))
    return answer


def _answer_or_error(
    answer: Callable[..., Answer], *arguments: Any, **options: Any
) -> Answer | str:
    """Turn an error into its message, so that one bad position does not stop the others."""
    try:
        return answer(*arguments, **options)
    except (GameError, LimitError) as error:
        return str(error)


def _source(args: argparse.Namespace) -> str:
    return "standard input" if args.file == "-" else str(args.file)
