"""NumPy on the object route, against the real one."""

import copy
import math
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from gamesearch.jit.objects.translation.classes import DTYPES
from gamesearch.jit.objects.translation.source import generated
from tests.support import numpy_cases as cases
from tests.support.compiled import Compiled, GaveUp, in_python, picture
from tests.support.fuzzing.hurry import unoptimised

UNTOUCHED, WRITE_TO_INPUT, WRITE_TO_RESULT = range(3)


def probed(result, a, probe):
    """A write shows what is a view, and whether reshaping it gives another."""
    if probe and isinstance(result, np.ndarray) and isinstance(a, np.ndarray):
        flat = result.reshape(-1)
        target = a if probe == WRITE_TO_INPUT else flat
        target[...] = np.zeros_like(target)
        return result, flat, a
    return result


def function_of(case):
    *statements, value = case.split("; ")
    lines = [*statements, f"return probed(({value}), a, probe)"]
    return generated("def case(a, b, probe):\n " + "\n ".join(lines), probed=probed, **cases.NAMES)


PAIRS = cases.OPERATORS + cases.FUNCTIONS_OF_TWO
GROUPS = PAIRS, cases.WITH_NUMBERS, cases.WHOLE, cases.WITH_AXIS, cases.SUBSCRIPTS
FUNCTIONS = {case: function_of(case) for group in (*GROUPS, cases.DOUBTFUL) for case in group}


@pytest.fixture(scope="module")
def compiled():
    with unoptimised():
        return Compiled(list(FUNCTIONS.values()), [cases.BOARD, cases.Cell.KING])


def rebuilt(value):
    """A copy with the same strides, which `deepcopy` would not keep."""
    if (
        not isinstance(value, np.ndarray)
        or not isinstance(value.base, np.ndarray)
        or not value.size
    ):
        return copy.deepcopy(value)
    base = value.base.copy("K")
    return np.ndarray(
        value.shape, value.dtype, base, value.ctypes.data - value.base.ctypes.data, value.strides
    )


def are_alike(first, second):
    """Floats may differ in their last digits."""
    if type(first) is not type(second):
        return picture(first) == picture(second)
    if isinstance(first, tuple | list):
        return len(first) == len(second) and all(map(are_alike, first, second))
    if isinstance(first, np.ndarray | np.floating) and first.dtype.kind == "f":
        if (first.dtype, first.shape) != (second.dtype, second.shape):
            return False
        margin = 100 * np.finfo(first.dtype).eps
        return np.allclose(first, second, margin, margin, equal_nan=True)
    return picture(first) == picture(second)


def outcomes(compiled, case, a, b, probe):
    function = FUNCTIONS[case]
    return compiled(function, a, b, probe), in_python(function, rebuilt(a), rebuilt(b), probe)


def differences(compiled, group, a, b, probe):
    found = {}
    for case in group:
        try:
            ours, real = outcomes(compiled, case, a, b, probe)
        except GaveUp:
            continue
        with warnings.catch_warnings(action="ignore"):
            if not are_alike(ours, real):
                found[case] = ours, real
    return found


def items_of(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        usual = range(max(limits.min, -2), 4)
        return st.sampled_from([*usual, *usual, *usual, limits.min, limits.max])
    return st.sampled_from(
        {
            "b": [False, True],
            "f": [0.0, 1.0, 2.0, -1.5, 0.25, 3.0] * 4 + [math.inf, math.nan],
            "U": ["", "X", "O", "ab", "●"],
            "O": [None, 0, 1, 2, "X", 1.5],
        }[dtype.kind]
    )


dtypes = st.sampled_from([*DTYPES, np.dtype(int), np.dtype(int), np.dtype("U2"), np.dtype(object)])
shapes = st.one_of(
    st.sampled_from([(3, 4), (4,), (4, 4), (2, 2), (2, 3, 4)]),
    arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3),
)


@st.composite
def boards(draw, shapes=shapes):
    """Some are views, with their axes reversed, strided or in another order."""
    shape, dtype = draw(shapes), draw(dtypes)
    if not shape or draw(st.booleans()):
        return draw(arrays.arrays(dtype, shape, elements=items_of(dtype), fill=st.nothing()))
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, -1, 2])) for _ in shape]
    sizes = [shape[axis] * abs(step) for axis, step in zip(order, steps, strict=True)]
    items = draw(st.lists(items_of(dtype), min_size=7, max_size=7))
    base = np.resize(np.array(items, dtype), sizes).copy()
    return base[tuple(slice(None, None, step) for step in steps)].transpose(np.argsort(order))


scalars = st.sampled_from(DTYPES).flatmap(lambda dtype: items_of(dtype).map(dtype.type))
plain = st.sampled_from(
    [0, 1, 2, 3, -1, 300, 1 << 62, 1 << 63, 0.5, 2.0, True, cases.Cell.KING, None, "X"]
)
numbers = scalars | plain
rows = boards(st.sampled_from([(4,), (3, 4), (1,), (3, 1)]))
probes = st.sampled_from([UNTOUCHED, WRITE_TO_INPUT, WRITE_TO_RESULT])


@st.composite
def subscripted(draw):
    a = draw(boards())
    parts = []
    for length in a.shape[: draw(st.integers(0, a.ndim))]:
        places = st.integers(-length, max(length - 1, 0))
        picks = arrays.arrays(
            st.sampled_from(["i1", "i8"]), st.sampled_from([2, (2, 1), ()]), elements=places
        )
        masks = arrays.arrays(bool, length)
        others = st.sampled_from([None, ..., length, True])
        lists = st.lists(places, max_size=2)
        parts.append(
            draw(places | places.map(np.int16) | st.slices(length) | picks | masks | lists | others)
        )
    whole = arrays.arrays(bool, a.shape[: draw(st.integers(0, a.ndim))])
    return a, draw(st.just(tuple(parts)) | st.sampled_from(parts or [()]) | whole)


@pytest.mark.parametrize(
    ("group", "b"),
    list(zip(GROUPS, (cases.ROW + 1, 2, None, 1, (slice(1, None), [0, 2])), strict=True)),
    ids=["operators", "numbers", "whole", "axis", "subscripts"],
)
def test_ordinary_uses_run_compiled(compiled, group, b):
    failures = {}
    for case in group:
        try:
            ours, real = outcomes(compiled, case, cases.BOARD, b, UNTOUCHED)
            if not are_alike(ours, real):
                failures[case] = ours, real
        except GaveUp as reason:
            failures[case] = reason
    assert failures == {}


@settings(max_examples=60)
@given(boards(), rows | rows.map(np.ndarray.tolist), probes)
def test_two_arrays(compiled, a, b, probe):
    assert differences(compiled, PAIRS, a, b, probe) == {}


@given(boards() | scalars, numbers)
def test_an_array_or_a_scalar_with_a_number(compiled, a, b):
    assert differences(compiled, PAIRS + cases.WITH_NUMBERS, a, b, UNTOUCHED) == {}


@settings(max_examples=60)
@given(boards() | boards() | numbers, probes)
def test_one_array(compiled, a, probe):
    assert differences(compiled, cases.WHOLE, a, None, probe) == {}


@settings(max_examples=60)
@given(boards(), st.integers(-2, 3), probes)
def test_along_an_axis(compiled, a, axis, probe):
    assert differences(compiled, cases.WITH_AXIS, a, axis, probe) == {}


@settings(max_examples=300)
@given(subscripted(), probes)
def test_subscripts(compiled, pair, probe):
    assert differences(compiled, cases.SUBSCRIPTS, *pair, probe) == {}


def swap_through_views(board, row, column):
    row[0] = 7.5
    column[-1] += 0.25
    return board, row, column


def test_views_stay_views_on_the_way_in_and_out():
    board = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    compiled = Compiled([swap_through_views], [board])
    made, row, column = compiled(swap_through_views, board, board[1, ::-1], board[:, 2])
    assert made.tolist() == [[0, 1, 2], [3, 4, 7.75]]
    assert made.flags.f_contiguous
    assert np.shares_memory(row, column)


@pytest.mark.parametrize("case", cases.DOUBTFUL)
def test_what_has_no_sure_answer_is_left_to_python(compiled, case):
    with pytest.raises(GaveUp):
        compiled(FUNCTIONS[case], cases.BOARD, np.float16(1), UNTOUCHED)
