"""A short, seeded run of the fuzzer in `fuzzing/`."""

import math

from tests.support.fuzzing import judge
from tests.support.fuzzing.hurry import unoptimised
from tests.support.fuzzing.writer import Writer


def test_random_programs_agree_with_python():
    with unoptimised():
        score = judge.fuzz_objects(seed=1, count=250)
    assert not score.disagreements, "\n\n".join(score.disagreements)
    assert score.counts["compared"] > 2000
    assert score.share_given_up < 0.04, score.reasons


def test_optimised_programs_agree_with_python():
    score = judge.fuzz_objects(seed=2, count=10)
    assert not score.disagreements, "\n\n".join(score.disagreements)
    assert score.counts["compared"] > 70


def test_both_routes_agree_with_python():
    with unoptimised():
        score = judge.fuzz_numbers(seed=3, count=15)
    assert not score.disagreements, "\n\n".join(score.disagreements)
    assert score.counts["compared"] > 200
    assert score.counts["numeric calls"] > 50


def test_a_seed_decides_the_programs():
    assert Writer(5).program() == Writer(5).program() != Writer(6).program()


def test_the_judge_sees_types_order_signs_and_sharing():
    row = [1]
    values = [1, 1.0, True, 0.0, -0.0, math.nan, {0, 8}, {8, 0}, [row, row], [[1], [1]]]
    assert len({repr(judge.picture(value, {})) for value in values}) == len(values)
