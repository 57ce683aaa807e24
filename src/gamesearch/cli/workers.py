"""`--jobs` and `--scheduler`: a pool of processes, or a Dask cluster."""

import argparse
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from gamesearch.cli import output, user_files
from gamesearch.cli.arguments import count
from gamesearch.errors import GameSearchError, OptionError

_CONNECT_SECONDS = 10


def add_workers(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--jobs", type=count, metavar="N", help="spread the work over N processes")
    group.add_argument("--scheduler", metavar="ADDRESS", help="spread it over a Dask cluster")


def require_no_shared_table(args: argparse.Namespace) -> None:
    """Refuse `--table` for a file whose positions are shared out among workers."""
    if args.table:
        raise OptionError(
            f"--table cannot be used while {workers_flag(args)} spreads a file, "
            "as each worker has its own table"
        )


def workers_flag(args: argparse.Namespace) -> str | None:
    return "--jobs" if args.jobs else "--scheduler" if args.scheduler else None


@contextmanager
def open_executor(args: argparse.Namespace) -> Iterator[Executor | None]:
    """The executor that the arguments ask for, if any. Load the user's files first."""
    if args.scheduler is not None:
        with _cluster(args.scheduler) as executor:
            yield executor
    elif args.jobs is not None:
        with _processes(args.jobs) as executor:
            yield executor
    else:
        yield None


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    # Forking is unsafe once threads run, and the progress line has one.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (user_files.loaded_files(),))
    try:
        yield pool
    finally:
        # Whatever still runs is no longer wanted, and could take hours.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _start_worker(files: list[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to handle.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    for file in files:  # For code that cannot be pickled whole, and so is sent by its name.
        user_files.load_file(file)


def _die_with_parent() -> None:
    """A parent that is killed outright cannot end its workers, and they would wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise GameSearchError(
            '--scheduler needs Dask. In the clone of gamesearch, run: pip install ".[dask]"'
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise OptionError(f"--scheduler {address!r} is not an address: {error}") from error
    except OSError as error:
        raise GameSearchError(f"no Dask scheduler answers at {address}") from error
    with client:
        if not client.nthreads():
            output.note(f"The cluster at {address} has no workers yet; waiting for one.")
        yield client.get_executor(pure=False)
