"""Telling what a word is, and making numbers into words and back."""

from gamesearch.jit.objects import runtime  # Its other modules import names from this one.
from gamesearch.jit.objects.runtime.layout import (
    BOOL,
    CLASS,
    FALSE,
    FIRST_OWN_CLASS,
    FLOAT,
    INDEX,
    INSTANCE,
    INT,
    NONE,
    NONE_TYPE,
    OPAQUE,
    SCALAR,
    SHORT_TEXT,
    TEXT,
    TO_FLOAT,
    TRUE,
    TUPLE,
    Class,
    Float,
    Instance,
    Object,
    Value,
    Values,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    context,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
)

UNSUPPORTED = "it uses a value in a way that has no compiled form"


@inline
def is_small(value: Value) -> bool:
    """Whether a value is an int that fits its word."""
    return machine("likely", raw(value) & 1 != 0)


@inline
def both_small(first: Value, second: Value) -> bool:
    return machine("likely", is_small(first) and is_small(second))


@inline
def small(value: Value) -> int:
    """The number in a small int's word."""
    return raw(value) >> 1


@inline
def is_object(value: Value) -> bool:
    return raw(value) & 7 == 0


@inline
def is_short_text(value: Value) -> bool:
    return raw(value) & 7 == SHORT_TEXT


@inline
def are_short_texts(first: Value, second: Value) -> bool:
    return (raw(first) ^ SHORT_TEXT | raw(second) ^ SHORT_TEXT) & 7 == 0


@inline
def is_bool(value: Value) -> bool:
    return raw(value) == TRUE or raw(value) == FALSE


@inline
def is_a(value: Object, kind: int) -> bool:
    """Whether a value is an object of that kind, perhaps of a subclass."""
    return is_object(value) and value.header & 255 == kind


@inline
def is_exactly(value: Object, kind: int) -> bool:
    return is_object(value) and value.header == kind << 8 | kind


@inline
def is_sequence(value: Object) -> bool:
    """Whether a value is a list or a tuple."""
    return machine("likely", machine("likely", is_object(value)) and value.header & 255 <= TUPLE)


@inline
def is_text(value: Value) -> bool:
    return is_short_text(value) or is_a(value, TEXT)


@inline
def is_int(value: Value) -> bool:
    return is_small(value) or is_a(value, INT)


@shallow
def _immediate_kind(value: Value) -> int:
    if raw(value) & 1:
        return INT
    if is_short_text(value):
        return TEXT
    return BOOL if is_bool(value) else NONE_TYPE if raw(value) == NONE else OPAQUE


@inline
def kind_of(value: Object) -> int:
    return value.header & 255 if is_object(value) else _immediate_kind(value)


@inline
def class_number(value: Object) -> int:
    return value.header >> 8 if machine("likely", is_object(value)) else _immediate_kind(value)


@inline
def class_of(value: Value) -> Class:
    return context.classes[class_number(value)]


@inline
def class_of_object(value: Object) -> Class:
    return context.classes[value.header >> 8]


@stands_for(type)
def type_of(value: Value, /) -> Value:
    kind = kind_of(value)
    if kind == OPAQUE or class_of(value).ancestors is MISSING:
        raise GiveUp(UNSUPPORTED, value)
    return class_of(value)


@inline
def special(value: Object, method: int) -> Value:
    """The class's own special method, or `MISSING` if it has none or the runtime serves it."""
    return class_of_object(value).specials[method] if is_object(value) else MISSING


@inline
def slots_of(value: Value) -> Values:
    """An object's slots. The first is at index -1, the second at -2, and so on."""
    return address(raw(value))


@inline
def new_with_slots(header: int, slots: int, words: int) -> Value:
    made: Object = address(runtime.memory.zeroed(slots + words) + 8 * slots)
    made.header = header
    return made


@inline
def new_instance(header: int, slots: int) -> Value:
    return new_with_slots(header, slots, Instance.WORDS)


@inline
def set_slot(owner: Value, slot: int, value: Value) -> None:
    runtime.memory.writing(owner)
    slots_of(owner)[-1 - slot] = value


@inline
def unwrapped(value: Object) -> Value:
    """The plain int, float or str of a member of an `IntEnum` and its like."""
    if is_a(value, INSTANCE) and value.header >> 8 >= FIRST_OWN_CLASS and class_of(value).wraps:
        return slots_of(value)[-1]
    return value


@inline
def is_outranked(first: Value, second: Value) -> bool:
    """Whether `first` is a float or a bool that takes `second` as a number.

    Python then never tries the reflected method of the class of `second`.
    """
    return (is_a(first, FLOAT) or is_bool(first)) and is_int(unwrapped(second))


@inline
def plain(value: Value) -> Value:
    """As `unwrapped`, but a bool also becomes an int."""
    if is_bool(value):
        return 1 if raw(value) == TRUE else 0
    return unwrapped(value)


@inline
def new_float(number: float) -> Value:
    made: Float = runtime.memory.new(FLOAT, Float.WORDS)
    made.number = number
    return made


@inline
def float_in(value: Float) -> float:
    return value.number


@inline
def as_index(value: Value) -> int:
    return small(value) if is_small(value) else _small_index(value)


def _small_index(value: Value) -> int:
    value = runtime.scalars.small_or_self(value) if class_number(value) > SCALAR else value
    value = value if is_small(value) else whole_number(value)
    if not is_small(value):
        raise GiveUp("an index or a count has more than 63 bits")
    return small(value)


def whole_number(value: Value) -> Value:
    """What `operator.index` gives."""
    number = plain(value)
    if is_int(number):
        return number
    method = special(value, INDEX)
    if method is not MISSING:
        number = runtime.calls.call(method, (value,), MISSING)
    if not is_int(number):
        raise GiveUp(UNSUPPORTED, value)
    return number


@inline
def as_float(value: Value) -> float:
    return machine("to_float", small(value)) if is_small(value) else _real_number(value)


def _real_number(value: Value) -> float:
    if is_a(value, FLOAT):
        return float_in(value)
    method = special(value, TO_FLOAT)
    number = (
        unwrapped(value) if method is MISSING else runtime.calls.call(method, (value,), MISSING)
    )
    return float_in(number) if is_a(number, FLOAT) else runtime.ints.to_float(whole_number(value))


def is_instance(value: Value, kind: Class) -> bool:
    """`isinstance`, for a class that is not known until the rules run."""
    if is_a(kind, TUPLE):
        for each in kind:  # type: ignore[attr-defined]
            if is_instance(value, each):
                return True
        return False
    return descends(type_of(value), concrete(kind))


def concrete(kind: Class) -> Class:
    """The same class, unless it may have subclasses that do not list it as an ancestor."""
    if not is_a(kind, CLASS) or kind.ancestors is MISSING:
        raise GiveUp(UNSUPPORTED, kind)
    return kind


def descends(kind: Class, ancestor: Value) -> bool:
    if kind.ancestors is MISSING:
        return False
    for each in kind.ancestors:
        if each is ancestor:
            return True
    return False
