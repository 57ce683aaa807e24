"""Sorting by keys that each fit a word: numbers, short strings, or a few small ones in a tuple.

Such keys have one order and run no code, so any stable sort gives Python's result. The two sorts
here never branch on a key, since such branches cannot be predicted.
"""

from gamesearch.jit.objects.runtime import hashing, memory, quick_tests, scalars, text
from gamesearch.jit.objects.runtime.layout import (
    FLOAT,
    GT,
    LT,
    TUPLE,
    List,
    Tuple,
    Value,
    Values,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    bits_of,
    float_of,
    inline,
    machine,
    raw,
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    both_small,
    is_exactly,
    is_object,
    is_short_text,
    special,
)

_NO_WORD = -(1 << 63)
_MOST_PARTS, _PART_BITS = 5, 12
_MOST_COUNTED = 56


def sort(items: List, keys: List) -> bool:
    """Return False, with nothing changed, if the keys are of another kind."""
    count = items.length
    words: Words = memory.allocate(4 * count)
    for place in range(count):
        words[place] = _word_for(keys.at[place], keys.at[0])
        words[count + place] = raw(items.at[place])
        if words[place] == _NO_WORD:
            return False
    if count <= _MOST_COUNTED:
        _place_by_rank(items.at, words, count)
        return True
    spare, width = words + 2 * count, 1
    while width < count:
        for start in range(0, count, 2 * width):
            _merge(words, spare, count, start, width)
        words, spare, width = spare, words, 2 * width
    memory.copy_words(items.at, words + count, count)
    return True


@inline
def _place_by_rank(target: Values, words: Words, count: int) -> None:
    """Put each item in the first free place after those of all the smaller keys."""
    taken = 0
    for place in range(count):
        smaller = 0
        for start in range(0, count, 8):
            smaller |= machine("words_less", words + start, words[place]) << start
        rank: int = machine("ones", smaller & (1 << count) - 1)
        rank += machine("trailing_zeros", ~taken >> rank)
        target[rank], taken = tagged(words[count + place]), taken | 1 << rank


@inline
def _merge(source: Words, target: Words, count: int, start: int, width: int) -> None:
    """Merge two runs. `source` and `target` each hold `count` words, and then as many items."""
    middle, stop = min(start + width, count), min(start + 2 * width, count)
    left, right = start, middle
    for place in range(start, stop):
        is_right = (left == middle) | ((right < stop) & (source[right] < source[left]))
        taken = left + (right - left) * is_right
        target[place], target[count + place] = source[taken], source[count + taken]
        left, right = left + 1 - is_right, right + is_right


@inline
def _word_for(key: Value, model: Value) -> int:
    """A word that sorts as the key does, or `_NO_WORD` if the key is not of the kind of `model`."""
    if both_small(key, model):
        return raw(key) >> 1
    if is_exactly(key, TUPLE) and is_exactly(model, TUPLE):
        return _of_tuple(key, model)
    number = scalars.small_or_self(key)
    if raw(number) & 1:
        is_alike = raw(scalars.small_or_self(model)) & 1 != 0
        return raw(number) >> 1 if is_alike else _NO_WORD
    if is_short_text(key):
        return quick_tests.in_order(key) if is_short_text(model) else _NO_WORD
    if not (is_object(key) and is_object(model)):
        return _NO_WORD
    if _is_float(key) and _is_float(model):
        real = float_of(scalars.bits_in(key))
        size = bits_of(machine("abs", real))
        return size if real >= 0 else -size if real < 0 else _NO_WORD
    return _of_tuple(key, model) if _is_tuple(key) and _is_tuple(model) else _NO_WORD


@inline
def _is_float(value: Value) -> bool:
    return is_exactly(value, FLOAT) or scalars.is_float64(value)


@inline
def _is_tuple(value: Value) -> bool:
    if is_exactly(value, TUPLE):
        return True
    is_plain = hashing.is_plain_tuple(value)
    return is_plain and special(value, LT) is MISSING and special(value, GT) is MISSING


@inline
def _of_tuple(key: Tuple, model: Tuple) -> int:
    if key.length != model.length or key.length > _MOST_PARTS:
        return _NO_WORD
    word = 0
    for place in range(key.length):
        part, other = key.at[place], model.at[place]
        if raw(part) & raw(other) & 1:
            digit = (raw(part) >> 1) + (1 << _PART_BITS - 1)
        elif text.is_character(part) and text.is_character(other):
            digit = raw(part) >> 8
        else:
            return _NO_WORD
        if not machine("below", digit, 1 << _PART_BITS):
            return _NO_WORD
        word = word << _PART_BITS | digit
    return word
