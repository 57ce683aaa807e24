"""A long run. Each batch has a process of its own, so that a crash or a hang is a finding too."""

import argparse
import gc
import multiprocessing
import resource
import sys
import traceback
from contextlib import nullcontext
from itertools import cycle

from tests.support.compiled import Compiled
from tests.support.fuzzing.hurry import unoptimised
from tests.support.fuzzing.judge import Score, define, fuzz_numbers, fuzz_objects

# The fuzzer, the number of its programs, and whether LLVM optimises them.
_HURRIED = (fuzz_objects, 1000, False)
ROUND = (_HURRIED, (fuzz_numbers, 200, False), *[_HURRIED] * 5, (fuzz_objects, 100, True))
_SECONDS_FOR_A_BATCH = 300
_ADDRESS_SPACE = 8 << 30  # Most of it is the arena, which is hardly touched.


def run_apart(fuzz, seed, count, optimise):
    forks = multiprocessing.get_context("fork")
    running = forks.Array("c", 1 << 16, lock=False)
    receiver, sender = forks.Pipe(duplex=False)

    def announce(text):
        running.value = text.encode(errors="replace")[: len(running) - 1]

    def work():
        resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE, _ADDRESS_SPACE))
        gc.disable()  # The process is short-lived, and this saves much of its time.
        try:
            with nullcontext() if optimise else unoptimised():
                sender.send(fuzz(seed, count, announce))
        except Exception:
            sender.send(
                Score(disagreements=[f"{running.value.decode()}\n{traceback.format_exc()}"])
            )

    process = forks.Process(target=work)
    process.start()
    sender.close()
    try:
        if receiver.poll(_SECONDS_FOR_A_BATCH):
            return receiver.recv()
        return Score(disagreements=[f"{running.value.decode()}\nIt hangs."])
    except EOFError:
        return Score(disagreements=[f"{running.value.decode()}\nIt crashes."])
    finally:
        process.kill()
        process.join()


def report(score, most_reasons):
    counts = score.counts
    print(f"{counts['programs']:,} programs, {counts['compared']:,} calls compared.")
    print(f"{counts['too large']:,} calls were passed over as too long or too large.")
    print(f"{counts['optimised']:,} of the programs went through LLVM's optimiser.")
    print(
        f"{counts['numeric programs']:,} programs and {counts['numeric calls']:,} calls "
        "also ran on the numeric route."
    )
    print(
        f"Given up: {score.share_given_up:.1%} of the {counts['values']:,} calls that return a "
        f"value, and {counts['given up'] - score.reasons.total():,} of the "
        f"{counts['errors']:,} that raise an error."
    )
    for reason, count in score.reasons.most_common(most_reasons):
        print(f"{count:8,}  {reason or '(no reason)'}\n{'':12}{score.examples[reason][:150]}")
    print(f"{len(score.disagreements)} disagreements.")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.support.fuzzing", description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reasons", type=int, default=15, help="how many give-ups to list")
    options = parser.parse_args()
    Compiled([define("def function(): pass", {})])  # The batches inherit the loaded runtime.
    total, left = Score(), options.programs
    for seed, (fuzz, count, optimise) in enumerate(cycle(ROUND), options.seed * 1_000_000):
        if left <= 0:
            break
        count, left = min(count, left), left - count
        score = run_apart(fuzz, seed, count, optimise)
        total.counts["optimised"] += score.counts["programs"] * optimise
        for disagreement in score.disagreements:
            print(f"--- {fuzz.__name__}({seed}, {count})\n{disagreement}\n", flush=True)
        total.add(score)
        print(f"{total.counts['programs']:,} programs so far", file=sys.stderr)
    report(total, options.reasons)
    return bool(total.disagreements)


if __name__ == "__main__":
    sys.exit(main())
