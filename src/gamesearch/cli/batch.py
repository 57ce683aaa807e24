"""The positions of a run, from POSITION or `--file`, and answering them one after another."""

import argparse
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any, TypeAlias, TypeVar

import cloudpickle

from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame, as_written, load_position
from gamesearch.cli.failures import FAILED, INTERRUPTED
from gamesearch.cli.history import history_of
from gamesearch.cli.position_file import annotated, read_positions, read_text
from gamesearch.cli.position_lines import InputPosition
from gamesearch.cli.search_progress import SearchProgress
from gamesearch.cli.suite import SuiteScore
from gamesearch.errors import FormatError, GameError, LimitError, OptionError
from gamesearch.game import parse
from gamesearch.players.history import History
from gamesearch.players.searcher import Searcher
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
        state = load_position(game, args.position)
        return [annotated(game, InputPosition(None, args.position or "", state))]
    if args.position is not None:
        raise OptionError("give a POSITION or --file, not both")
    if args.file == "-" and sys.stdin.isatty():
        output.note("Type the positions, one to a line, and then Ctrl-D.")
    file = read_positions(game, read_text(args.file), zero_based=args.zero_based)
    if file.refusal:
        for position in file.positions if vars(args).get("json") else ():
            output.say_json(_json_head(position) | {"error": position.error})
        raise FormatError(f"{source(args)}: {file.refusal}")
    for note in file.notes:
        output.note(f"{source(args)}: {note}")
    if not file.positions:
        raise FormatError(f"there is no position in {source(args)}")
    return file.positions


def note_unheeded_history(
    positions: Sequence[InputPosition], game: AnyGame, searcher: Searcher
) -> None:
    """Warn if a draw by repetition is one visit away, and the searcher cannot be told so."""
    if searcher.takes("history"):
        return
    for position in (each for each in positions if not each.error):
        history = history_of(game, position.text, position.state)
        if history.is_near_repetition and not history.is_over:
            place = f"line {position.line_number}: " if position.line_number else ""
            output.note(
                f"warning: {place}one more repetition would draw, but {searcher.name} answers as "
                "if no move had been played before this position. --algorithm search counts them."
            )


def answer_in_turn(
    positions: Sequence[InputPosition],
    game: AnyGame,
    answer: Callable[..., Answer],
    progress: SearchProgress,
) -> Iterator[Answered[Answer]]:
    """Call `answer(history, stop=, progress=)` for each position, until Ctrl-C."""
    for number, position in enumerate(positions, start=1):
        if progress.interrupted:
            return
        hooks = progress.hooks(
            position.state, f"{number} of {len(positions)}: " * (len(positions) > 1)
        )
        if position.error:
            yield position, position.error
            continue
        history = history_of(game, position.text, position.state)
        if position.line_number is None:
            yield position, answer(history, **hooks)
        else:
            yield position, _answer_or_error(answer, history, **hooks)


def answer_on_workers(
    positions: Sequence[InputPosition],
    game: AnyGame,
    zero_based: bool,
    answer: Callable[[History[Any, Any]], Answer],
    executor: Executor,
    progress: SearchProgress,
) -> Iterator[Answered[Answer]]:
    """Call `answer(history)` on the executor's workers, and give the answers in order."""
    done: dict[int, Any] = {index: each.error for index, each in enumerate(positions) if each.error}
    waiting = [index for index in reversed(range(len(positions))) if index not in done]
    delivered = 0
    with Dispatcher[int](executor, (game, zero_based, answer), "the game") as dispatcher:
        try:
            while delivered < len(positions):
                while waiting and len(dispatcher.jobs) < _JOBS_FOR_EACH_WORKER * dispatcher.size:
                    index = waiting.pop()
                    dispatcher.submit(index, _answer_on_worker, positions[index].text)
                progress.show(f"{delivered + len(done)} of {len(positions)} positions")
                for index, pickled in dispatcher.finished(_POLL_SECONDS):
                    done[index] = pickle.loads(pickled)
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
    score: SuiteScore[Answer],
    say: Callable[[InputPosition, Answer], None],
    as_json: Callable[[InputPosition, Answer], dict[str, Any]],
) -> int:
    """Print each answer as it comes, and return the exit code."""
    code = 0
    for position, answer in answers:
        if progress.interrupted:
            output.note("Interrupted. The best so far:")
        head, marks = _json_head(position), score.count(position, answer)
        if isinstance(answer, str):
            code = FAILED
            output.note(f"error: {source(args)}, line {position.line_number}: {answer}")
            if args.json:
                output.say_json(head | {"error": answer} | marks)
        elif args.json:
            output.say_json(head | as_json(position, answer) | marks)
        else:
            say(position, answer)
    if args.file is not None and score.is_suite:
        # With --json, each line of standard output is a position.
        (output.note if args.json else output.say)(score.total())
    return INTERRUPTED if progress.interrupted else code


def _json_head(position: InputPosition) -> dict[str, Any]:
    place = {} if position.line_number is None else {"line_number": position.line_number}
    name = {"id": position.annotation.name} if position.annotation.name else {}
    return place | {"position": position.text} | name


def _answer_on_worker(payload: Payload[tuple[AnyGame, bool, Any]], text: str) -> bytes:
    # States and moves may be of the user's own classes, which plain pickle cannot find here.
    game, zero_based, answer = payload.contents
    written = as_written(game, zero_based)
    history = history_of(written, text, parse(written, text))
    pickled: bytes = cloudpickle.dumps(_answer_or_error(answer, history))
    return pickled


def _answer_or_error(
    answer: Callable[..., Answer], *arguments: Any, **options: Any
) -> Answer | str:
    """Turn an error into its message, so that one bad position does not stop the others."""
    try:
        return answer(*arguments, **options)
    except (GameError, LimitError) as error:
        return str(error)


def source(args: argparse.Namespace) -> str:
    return "standard input" if args.file == "-" else str(args.file)
