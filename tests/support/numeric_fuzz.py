"""Random functions over ints, floats, bools, None and tuples, compiled and compared with Python.

For a long run: `python -m tests.support.numeric_fuzz FIRST_SEED BATCHES`.
"""

import math
import random
import sys
from collections import Counter
from typing import NamedTuple

from gamesearch import bits
from tests.support.numeric_harness import Batch

BATCH = 50
INPUTS = 60
SMALL = (0, 1, -1, 2, 3, -2, 5, 7, -7, 8)
EDGES = (31, 32, 62, 63, 64, 255, 2**31, 2**32 + 1, 2**53, 2**53 + 1, -(2**53) - 1, 2**62)
INTS = (*SMALL, *EDGES, 2**63 - 1, -(2**63), 1 - 2**63, 0x5555555555555555, 3037000500)
FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5, 0.1, 3.0, 2.0**53, 2.0**63, -(2.0**63), 1e308)
ALL_FLOATS = (*FLOATS, 5e-324, math.inf, -math.inf, math.nan)

# In a rule, {i} is an int, {f} a float, {b} a bool, {n} any of them, {t} a tuple of three,
# {o} a number or None, and {s} something to loop over.
LEAVES = {
    "i": ("a", "b", "a", "b", "k", "k", "t[0]", *map("({})".format, SMALL[:6]), "EDGE"),
    "f": ("x", "x", "y", "REAL"),
    "b": ("p", "p", "True", "False"),
    "t": ("t", "u", "u", "(1, 2, 3)"),
    "n": ("v",),
    "o": ("w", "w", "None"),
    "s": ("t", "u", "ROW", "()"),
}
RULES = {
    "i": (
        *(f"({{i}} {sign} {{i}})" for sign in "+ - * + - * // % & & | ^".split()),  # noqa: SIM905
        *("({i} << ({i} & 63))", "({i} >> ({i} & 127))", "({i} << {i} % 70 - 2)", "({i} >> {i})"),
        *("({i} ** ({i} % 6))", "({i} & 255)", "({i} & 0xFFFFFFFFFFFFFFFF)", "({b} + {b})"),
        *("(-{i})", "(~{i})", "(+{b})", "(-{b})", "({b} << 3)", "abs({i})", "int({n})"),
        *("round({n})", "math.floor({n})", "math.ceil({n})", "min({i}, {i})", "max({t})"),
        *("divmod({i}, {i})[{b}]", "{t}[{i} % 7 - 3]", "ROW[{i}]", "RAGGED[{i} % 3][{i} % 2]"),
        *("len({t})", "len(range({i}, {i}, {i}))", "range({i}, {i}, {i})[{i}]", "sum({t})"),
        *("bits.wrap({i})", "bits.popcount({i})", "bits.lowest_bit({i})", "bits.highest_bit({i})"),
        *("bits.shift_left({i}, {i})", "bits.shift_right({i}, {i})", "bits.bit({i})"),
        *("{i}.bit_length()", "{i}.bit_count()", "{t}.count({n})", "({i} if {b} else {i})"),
        *("({i} or {i})", "({i} and {i})", "Point({i}, {n}).x", "scaled({i}, by={i})"),
        *(
            "Point({i})._replace(y={i}).total",
            "(k := {i})",
            "(a := {i})",
            "(b := {i})",
            "scaled(*{t}[1:])",
        ),
    ),
    "f": (
        *(f"({{f}} {sign} {{n}})" for sign in "+-*/"),
        *("({n} / {n})", "({i} / {i})", "({n} - {f})", "({f} ** {n})", "(-{f})", "abs({f})"),
        *("float({n})", "math.sqrt({n})", "math.exp({n})", "math.log({n})", "math.tanh({n})"),
        *("math.pow({n}, {n})", "math.log2({n})", "math.sin({n})", "min({f}, {f})"),
    ),
    "b": (
        *(f"({{n}} {sign} {{n}})" for sign in ("<", "<=", "==", "!=", ">", ">=")),
        *(f"({{t}} {sign} {{t}})" for sign in ("<", "==", "!=", ">=")),
        *("({i} < {i} <= {i})", "({o} == {o})", "({o} is None)", "({o} is not None)", "(not {o})"),
        *("({o} in {t})", "({n} not in MIXED)", "({n} in ROW)", "bool({i})", "({b} & {b})"),
        *("({b} ^ {b})", "any({s})", "all({s})", "(({n}, {o}) == ({n}, {o}))", "math.isnan({n})"),
        *(
            "({t}[:2] < {t})",
            "math.isinf({n})",
            "math.isfinite({n})",
            "({i} in range({i}, {i}, {i}))",
            "(p := {b})",
        ),
    ),
    "n": (
        *("{i}", "{i}", "{i}", "{f}", "{f}", "{b}", "MIXED[{i} % 5]", "({n} if {o} else {n})"),
        *("max({n}, {n})", "min({n}, {n}, {n})", "({n} * {n})", "({n} + {n})", "(-{n})"),
        *("({o} or {n})", "({n}, {n})[{b}]", "abs({n})", "(v := {n})"),
    ),
    "o": ("{n}", "{n}", "({n} if {b} else None)", "positive({n})", "HOLES[{i} % 2][{b}]"),
    "t": (
        *("({i}, {i}, {i})", "({i}, {i}, {i})", "bits.replace({t}, {i} % 7 - 3, {i})", "{t}[::-1]"),
        *("({t}[1:] + ({i},))", "({t} if {b} else {t})", "TRIPLES[{b}]", "min({t}, {t})"),
    ),
    "s": (
        *("{t}", "range({i} % 5)", "range({i} % 9, -2, -3)", "RAGGED[{i} % 3]", "reversed({t})"),
        *("bits.set_bits({i})", "some({i}, {b})", "({t} if {b} else range({i} & 3))"),
        "(some({i}, {b}) if {b} else ROW)",
    ),
}
STATEMENTS = (
    *("k = {i}", "a = {i}", "k += {i}", "b ^= {i}", "y = {f}", "v = {n}", "v += {n}", "w = {o}"),
    *("u = {t}", "a, b = b, {i}", "a, k, b = {t}", "p = {b}", "k = a = {i}", "v, w = {n}, v"),
    *("assert {o} != 7", "late = {n}", "v = late"),
)

LOOPS = (
    "for k in {s}:",
    "for b, k in enumerate({s}, {i}):",
    "while (fuel := fuel - 1) > 0 and {o}:",
)
CONSUMER = """
def function(a, b, x, p, t):
    count, first, second, third = 0, None, None, None
    for item in generator(a, b, x, p, t):
        count, first, second, third = count + 1, second, third, item
    return count, first, second, third"""


class Point(NamedTuple):
    x: int
    y: int = 4

    @property
    def total(self):
        return self.x + self.y


def scaled(number, by=3):
    return number * by


def positive(number):
    return number if number > 0 else None


def some(number, twice):
    for step in range(3):
        if number >> step & 1:
            yield number + step
            if twice:
                number = -number
                yield step


SURROUNDINGS = {
    "math": math,
    "bits": bits,
    **{each.__name__: each for each in (Point, scaled, positive, some)},
    "ROW": [3, -1, 2**62, 0],
    "RAGGED": ((), (4, 5), [6]),
    "MIXED": (1, 0.5, True, -0.0, 2**53 + 1),
    "HOLES": [[1, None], [None, 2.5]],
    "TRIPLES": [(0, 1, 2), (-1, 2**63 - 1, 1)],
}


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.yields = False

    def fill(self, rule, depth):
        first, *others = rule.split("{")
        return first + "".join(self.expression(each[0], depth) + each[2:] for each in others)

    def expression(self, kind, depth):
        pick = self.random.choice
        if depth and self.random.random() < 0.75:
            return self.fill(pick(RULES[kind]), depth - 1)
        leaf = pick(LEAVES[kind])
        constants = {"EDGE": (*INTS, 2**63, 2**64, -(2**70)), "REAL": FLOATS}.get(leaf)
        return f"({pick(constants)})" if constants else leaf

    def block(self, depth, in_loop=False):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            choice = self.random.random() if depth else 1
            if choice < 0.2:
                lines += [self.fill("if {o}:", 2), *self.block(depth - 1, in_loop)]
                lines += ["else:", *self.block(depth - 1, in_loop)]
            elif choice < 0.4 and not in_loop:
                head = self.random.choice(LOOPS)
                lines += [self.fill(head, 1), *self.block(depth - 1, in_loop=True)]
                # Python's ints could otherwise grow without end.
                lines += [
                    "    assert -1e99 < a < 1e99 > b > -1e99 < k < 1e99 and not abs(v) > 1e99"
                ]
                lines += ["else:", *self.block(0)] if choice < 0.25 else []
            elif choice < 0.5:
                ends = ("break", "continue") if in_loop else ("return {o}", "raise KeyError(f'!')")
                lines += [self.fill("if {b}:", 2), "    " + self.fill(self.random.choice(ends), 1)]
            elif choice < 0.8 and self.yields:
                lines.append(self.fill("yield {n}", 1))
            else:
                lines.append(self.fill(self.random.choice(STATEMENTS), 2))
        return ["    " + line for line in lines]

    def source(self):
        lines = ["def function(a, b, x, p, t):", "    k, y, u, v, w, fuel = b, 0.5, t, 0, None, 4"]
        self.yields = self.random.random() < 0.2
        if self.yields:
            lines[0] = "def generator(a, b, x, p, t):"
            return "\n".join([*lines, *self.block(2), *self.block(2), "    yield k", CONSUMER])
        if self.random.random() < 0.6:
            lines += self.block(2)
        results = ("{i}", "{i}", "{n}", "{b}", "{f}", "{t}", "{o}", "a, b, k, v, w, u, y")
        return "\n".join([*lines, "    return " + self.fill(self.random.choice(results), 3)])

    def arguments(self):
        pick = self.random.choice
        ints = pick((SMALL, INTS, INTS))
        return (
            *(pick(ints), pick(ints)),
            pick(ALL_FLOATS),
            pick((False, True)),
            (pick(ints), pick(ints), pick(ints)),
        )


def fuzz(seed, count=BATCH):
    """Check one batch, and count what became of its functions and calls."""
    writer, sources, tally = Writer(seed), {}, Counter()
    for _ in range(count):
        source, scope = writer.source(), dict(SURROUNDINGS)
        exec(source, scope)
        sources[scope["function"]] = source
    batch = Batch(sources, writer.arguments())
    for function, source in sources.items():
        refusal = batch.refused.get(function)
        tally["refused" if refusal else "compiled"] += 1
        try:
            assert not (refusal and refusal.__cause__), "the compiler itself failed"
            for _ in range(0 if refusal else INPUTS):
                tally["answered" if batch.compare(function, *writer.arguments()) else "raised"] += 1
        except AssertionError as error:
            error.add_note(f"Seed {seed}:\n{source}")
            raise error from refusal
    return tally


if __name__ == "__main__":
    first, batches = map(int, sys.argv[1:])
    total = Counter()
    for seed in range(first, first + batches):
        total += fuzz(seed)
        print(seed, dict(total), flush=True)
