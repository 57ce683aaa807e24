"""A long run. Each batch has a process of its own, so that a crash or a hang is a finding too."""

import argparse
import multiprocessing
import sys
import traceback

from compiled import Compiled

from fuzzing.judge import Score, define, fuzz_numbers, fuzz_objects

BATCH = 100
NUMERIC_EVERY = 10
_SECONDS_FOR_A_BATCH = 180


def run_apart(fuzz, seed, count):
    forks = multiprocessing.get_context("fork")
    running = forks.Array("c", 1 << 16, lock=False)
    receiver, sender = forks.Pipe(duplex=False)

    def announce(text):
        running.value = text.encode(errors="replace")[: len(running) - 1]

    def work():
        try:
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
    parser = argparse.ArgumentParser(prog="python -m fuzzing", description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reasons", type=int, default=15, help="how many give-ups to list")
    options = parser.parse_args()
    Compiled([define("def function(): pass", {})])  # The batches inherit the loaded runtime.
    total = Score()
    for number, done in enumerate(range(0, options.programs, BATCH), 1):
        fuzz = fuzz_objects if number % NUMERIC_EVERY else fuzz_numbers
        seed = options.seed * 1_000_000 + number
        score = run_apart(fuzz, seed, min(BATCH, options.programs - done))
        for disagreement in score.disagreements:
            print(f"--- {fuzz.__name__}({seed})\n{disagreement}\n", flush=True)
        total.add(score)
        print(f"{total.counts['programs']:,} programs so far", file=sys.stderr)
    report(total, options.reasons)
    return bool(total.disagreements)


if __name__ == "__main__":
    sys.exit(main())
