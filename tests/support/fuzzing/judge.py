"""Running a batch of programs both ways, and keeping the score."""

import enum
import itertools
import linecache
import random
import sys
import tracemalloc
import warnings
from collections import Counter, deque
from dataclasses import dataclass, field

from tests.support import numeric_fuzz
from tests.support.compiled import Compiled, GaveUp, in_python
from tests.support.fuzzing import surroundings
from tests.support.fuzzing.writer import Writer
from tests.support.numeric_harness import Batch

INPUTS = 10
_MOST_LINES, _MOST_BYTES = 3000, 20_000
_SAMPLES = (
    "Board([]), Vector(0, 0), Piece(0), King(0), Point(0), Move(0), Colour.RED, Rank.PAWN, Mark.X, "
    "Right.LONG, deque(), Counter(), defaultdict(list)"
)
_files = itertools.count()


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    reasons: Counter = field(default_factory=Counter)
    """Why compiled code gave up, where Python returned a value."""
    examples: dict = field(default_factory=dict)
    disagreements: list = field(default_factory=list)

    def add(self, other):
        self.counts += other.counts
        self.reasons += other.reasons
        self.disagreements += other.disagreements
        for reason, source in other.examples.items():
            self.note_example(reason, source)

    def note_example(self, reason, source):
        self.examples[reason] = min(source, self.examples.get(reason, source), key=len)

    @property
    def share_given_up(self):
        """Of the calls to which Python returns a value. Most errors are left to it by design."""
        return self.reasons.total() / max(self.counts["values"], 1)


def define(source, names):
    """The `function` in a source, which the compiler can then find."""
    path, scope = f"<program {next(_files)}>", {**names, "__name__": __name__}
    linecache.cache[path] = len(source), None, (source + "\n").splitlines(keepends=True), path
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, path, "exec"), scope)
    return scope["function"]


def picture(value, seen):
    """All that can be seen of a value: types, order, signs of zeros, and what is shared."""
    kind = type(value)
    if kind is int:
        return hex(value)
    if kind in (float, str, bytes, bool, range, type(None)) or isinstance(value, type | enum.Enum):
        return repr(value)
    if not isinstance(value, tuple | frozenset):
        if id(value) in seen:
            return f"object {seen[id(value)][0]} again"
        seen[id(value)] = len(seen), value
    if isinstance(value, dict):
        parts = [*value.items(), getattr(value, "default_factory", None)]
    elif isinstance(value, list | tuple | set | frozenset | deque | surroundings.Vector):
        parts = [*value, getattr(value, "maxlen", None)]
    else:
        parts = sorted(vars(value).items()) if hasattr(value, "__dict__") else [repr(value)]
    return kind.__name__, [picture(part, seen) for part in parts]


class _TooLarge(BaseException):
    pass


def stays_small(function, arguments):
    """Whether Python gets through the call in few steps, and with little memory."""
    lines, fits = 0, True

    def watch(frame, event, argument):
        nonlocal lines, fits
        lines += 1
        if lines > _MOST_LINES or tracemalloc.get_traced_memory()[0] > _MOST_BYTES:
            fits = False
            raise _TooLarge
        return watch

    before = sys.gettrace()
    tracemalloc.start()
    sys.settrace(watch)
    try:
        in_python(function, *arguments)
    except _TooLarge:
        pass
    finally:
        sys.settrace(before)
        tracemalloc.stop()
    return fits


def _compare(compiled, function, source, make_arguments, score):
    """Return whether they agree. Each run has arguments of its own, since it may change them."""
    expected = in_python(function, *make_arguments())
    is_error = isinstance(expected, type)
    score.counts["errors" if is_error else "values"] += 1
    try:
        found = compiled(function, *make_arguments())
    except GaveUp as gave_up:
        score.counts["given up"] += 1
        if not is_error:
            reason, _, line = str(gave_up).rpartition(", line ")
            score.reasons[reason] += 1
            lines = {str(number): text for number, text in enumerate(source.splitlines(), 1)}
            at = lines.get(line, " ".join(lines.values())).strip()
            score.note_example(reason, f"{at}  # {make_arguments()}")
        return True
    score.counts["compared"] += 1
    if picture(found, {}) == picture(expected, {}):
        return True
    again = [in_python(function, *make_arguments()) for _ in range(20)]
    if any(picture(each, {}) != picture(expected, {}) for each in again):
        return True  # The order of a set of objects that are hashed by their addresses.
    score.disagreements.append(
        f"{source}\nArguments: {make_arguments()}\nPython:    {expected}\nCompiled:  {found}"
    )
    return False


def fuzz_objects(seed, count, announce=len):
    """`announce` is told what is about to run, in case that crashes."""
    writer, inputs, score = Writer(seed), Writer(f"inputs {seed}"), Score()
    names = vars(surroundings)
    programs = [writer.program() for _ in range(count)]
    functions = [define(source, names) for source, _ in programs]
    compiled = Compiled(
        functions, eval(_SAMPLES, dict(names)), folds_data=random.Random(seed).random() < 0.5
    )
    for function, (source, parameters) in zip(functions, programs, strict=True):
        score.counts["programs"] += 1
        for _ in range(INPUTS):
            text = inputs.inputs(parameters)
            code = compile(text, "", "eval")

            def make_arguments(code=code):
                return eval(code, names, {})

            announce(f"{source}\nArguments: {text}")
            if not stays_small(function, make_arguments()):
                score.counts["too large"] += 1
            elif not _compare(compiled, function, source, make_arguments, score):
                break
    return score


def fuzz_numbers(seed, count, announce=len):
    """The numeric route's programs, on both routes."""
    writer, score = numeric_fuzz.Writer(seed), Score()
    sources = [writer.source() for _ in range(count)]
    functions = [define(source, numeric_fuzz.SURROUNDINGS) for source in sources]
    compiled, numeric = Compiled(functions), Batch(functions, writer.arguments())
    for function, source in zip(functions, sources, strict=True):
        score.counts["programs"] += 1
        score.counts["numeric programs"] += function not in numeric.refused
        for _ in range(2 * INPUTS):
            arguments = writer.arguments()
            announce(f"{source}\nArguments: {arguments}")
            try:
                score.counts["numeric calls"] += numeric.compare(function, *arguments)
            except AssertionError as error:
                score.disagreements.append(f"{source}\nOn the numeric route: {error}")
                break
            if not _compare(compiled, function, source, lambda given=arguments: given, score):
                break
    return score
