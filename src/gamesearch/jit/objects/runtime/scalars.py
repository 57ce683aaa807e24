"""NumPy's scalars, as far as the quick paths need them."""

from gamesearch.jit.objects.runtime import (
    memory,
)
from gamesearch.jit.objects.runtime.layout import (
    INSTANCE,
    NUMPY_TEXT,
    SCALAR,
    Object,
    Scalar,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    inline,
    machine,
    shallow,
)
from gamesearch.jit.objects.runtime.values import (
    is_a,
    is_bool,
    is_object,
    new_instance,
    slots_of,
)

BOOL, INT64, FLOAT64, OBJECT = 0, 7, 10, 11
"""As in `arrays/dtypes.py`."""


@inline
def is_int64(value: Object) -> bool:
    return is_object(value) and value.header == SCALAR + INT64 << 8 | SCALAR


@inline
def bits_in(scalar: Scalar) -> int:
    return scalar.bits


@inline
def new_scalar(word: int, dtype: int) -> Value:
    made: Scalar = memory.allocate(Scalar.WORDS)
    made.header, made.bits = SCALAR + dtype << 8 | SCALAR, word
    return made


@inline
def small_or_self(value: Object) -> Value:
    """A bool, or a NumPy int of up to 62 bits, as the int that it equals."""
    if is_bool(value):
        return 1 if value is True else 0
    if is_a(value, SCALAR) and value.header >> 8 <= SCALAR + INT64:
        return bits_in(value) if machine("below", bits_in(value) + (1 << 61), 1 << 62) else value
    return value


@shallow
def numpy_text(string: Value) -> Value:
    made = new_instance(NUMPY_TEXT << 8 | INSTANCE, 1)
    slots_of(made)[-1] = string
    return made


@inline
def plain_text(value: Object) -> Value:
    """An `np.str_` as a `str`, and anything else as it is."""
    is_numpy = is_object(value) and value.header == NUMPY_TEXT << 8 | INSTANCE
    return slots_of(value)[-1] if is_numpy else value


@inline
def is_float64(value: Object) -> bool:
    return is_object(value) and value.header == SCALAR + FLOAT64 << 8 | SCALAR


@inline
def is_number(value: Object) -> bool:
    """Whether it is a NumPy scalar that compares with a small int as Python's own number would."""
    return (is_a(value, SCALAR) and value.header >> 8 <= SCALAR + INT64) or is_float64(value)
