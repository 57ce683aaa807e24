"""Strings and bytes. Equal strings always have the same form: in a word, narrow, or wide."""

from gamesearch.jit.objects.runtime import memory, sequences, slicing
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    SHORT_TEXT,
    SLACK_WORDS,
    TEXT,
    HalfWords,
    Text,
    Tuple,
    Value,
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
    tagged,
)
from gamesearch.jit.objects.runtime.values import (
    UNSUPPORTED,
    is_a,
    is_short_text,
    is_text,
    kind_of,
    unwrapped,
)

_EMPTY = ""
_EACH_BYTE = 0x01_0101_0101_0101


@inline
def length_of(string: Text) -> int:
    return raw(string) >> 3 & 7 if is_short_text(string) else string.length


@inline
def _packed(characters: int, length: int) -> Value:
    """The first `length` bytes of a word as a string."""
    return tagged((characters & (1 << 8 * length) - 1) << 8 | length << 3 | SHORT_TEXT)


@inline
def new_text(kind: int, length: int, is_wide: int) -> Text:
    """A string whose characters the caller sets. A whole word can be read at any of them."""
    size = 4 * length if is_wide else length
    made: Text = memory.new(kind, Text.WORDS + (size >> 3) + 2)
    made.length, made.hash, made.is_wide = length, 0, is_wide
    made.at = address(raw(made) + 8 * Text.WORDS)
    return made


@inline
def expanded(string: Value) -> Text:
    """A string as an object. That of a short string must never reach the rules."""
    if not is_short_text(string):
        return string
    made = new_text(TEXT, length_of(string), 0)
    machine("store_unaligned", made.at, machine("shift_down", raw(string), 8))
    return made


def argument(string: Value) -> Text:
    """A method's argument, which must be a string, in expanded form."""
    string = unwrapped(string)
    if not is_text(string):
        raise GiveUp(UNSUPPORTED, string)
    return expanded(string)


@inline
def code_at(string: Text, place: int) -> int:
    if machine("unlikely", string.is_wide != 0):
        wide: HalfWords = address(raw(string.at))
        return wide[place]
    return string.at[place]


@inline
def set_code(string: Text, place: int, code: int) -> None:
    if string.is_wide:
        wide: HalfWords = address(raw(string.at))
        wide[place] = code
    else:
        string.at[place] = code


@inline
def character(code: int) -> Value:
    return _packed(code, 1) if machine("likely", code < 256) else _wide_character(code)


def _wide_character(code: int) -> Value:
    made = new_text(TEXT, 1, 1)
    set_code(made, 0, code)
    context.made_text = 1
    return made


@inline
def character_at(string: Text, place: int) -> Value:
    if is_short_text(string):
        return _packed(raw(string) >> 8 + 8 * place, 1)
    return character(code_at(string, place))


@inline
def finished(string: Text) -> Value:
    """A new string in its one proper form: in a word, narrow, or wide."""
    context.made_text = 1
    if string.is_wide:
        string = _narrowed(string)
    if string.length < 8 and not string.is_wide and is_a(string, TEXT):
        return _packed(machine("unaligned_word", string.at), string.length)
    return string


def _narrowed(string: Text) -> Text:
    for place in range(string.length):
        if code_at(string, place) > 255:
            return string
    made = new_text(TEXT, string.length, 0)
    for place in range(string.length):
        made.at[place] = code_at(string, place)
    return made


@inline
def _write(target: Text, place: int, source: Value) -> None:
    """Copy `source` into the newest object. This may write past it, so go from left to right."""
    if is_short_text(source) and not target.is_wide:
        machine("store_unaligned", target.at + place, machine("shift_down", raw(source), 8))
    elif not target.is_wide and length_of(source) <= 8 * SLACK_WORDS:
        machine("move_block", target.at + place, expanded(source).at)
    else:
        _write_object(target, place, expanded(source))


def _write_object(target: Text, place: int, source: Text) -> None:
    if target.is_wide:
        for offset in range(source.length):
            set_code(target, place + offset, code_at(source, offset))
    else:
        machine("move", target.at + place, source.at, source.length)


@inline
def _wideness(string: Text) -> int:
    return 0 if is_short_text(string) else string.is_wide


@inline
def joined_words(first: Value, second: Value) -> Value:
    """The sum of two short strings."""
    before, after = raw(first) & 56, raw(second) & 56
    if machine("unlikely", before + after > 56):
        return concatenate(first, second)
    context.made_text = 1
    return tagged(raw(first) + after | (raw(second) & ~255) << before)


def concatenate(first: Value, second: Value) -> Value:
    before, after = length_of(first), length_of(second)
    made = new_text(kind_of(first), before + after, _wideness(first) | _wideness(second))
    _write(made, 0, first)
    _write(made, before, second)
    return finished(made)


@inline
def _joined_words(parts: Tuple) -> Value:
    """The parts end to end if all are short strings, or else `MISSING`."""
    made, end = new_text(TEXT, 7 * parts.length, 0), 0
    for place in range(parts.length):
        part = parts.at[place]
        if not is_short_text(part):
            return MISSING
        machine("store_unaligned", made.at + end, machine("shift_down", raw(part), 8))
        end += length_of(part)
    made.length = end
    return finished(made)


def join(separator: Value, source: Value, /) -> Value:
    parts: Tuple = sequences.as_sequence(source)
    if separator is _EMPTY and (joined := _joined_words(parts)) is not MISSING:
        return joined
    gap, is_wide = length_of(separator), _wideness(separator)
    length = gap * max(parts.length - 1, 0)
    for place in range(parts.length):
        part = unwrapped(parts.at[place])
        if not is_text(part):
            raise GiveUp(UNSUPPORTED, part)
        length, is_wide = length + length_of(part), is_wide | _wideness(part)
    made, end = new_text(TEXT, length, is_wide), 0
    for place in range(parts.length):
        if place and gap:
            _write(made, end, separator)
            end += gap
        part = unwrapped(parts.at[place])
        _write(made, end, part)
        end += length_of(part)
    return finished(made)


def repeat(string: Value, count: int) -> Value:
    length = length_of(string)
    count = min(max(count, 0), memory.CALL_BYTES) if length else 0
    made = new_text(kind_of(string), length * count, _wideness(string))
    for turn in range(count):
        _write(made, turn * length, string)
    return finished(made)


@shallow
def part_of(string: Text, start: int, stop: int) -> Value:
    length = max(stop - start, 0)
    context.made_text |= length > 1
    if is_short_text(string):
        return _packed(raw(string) >> 8 >> 8 * start, length)
    if string.is_wide:
        return _wide_part(string, start, length)
    if length < 8 and is_a(string, TEXT):
        return _packed(machine("unaligned_word", string.at + start), length)
    made: Text = memory.new(kind_of(string), Text.WORDS)  # It shares the characters.
    made.length, made.at, made.hash, made.is_wide = length, string.at + start, 0, 0
    return made


def _wide_part(string: Text, start: int, length: int) -> Value:
    made = new_text(TEXT, length, 1)
    machine("move", made.at, string.at + 4 * start, 4 * length)
    return finished(made)


def get_slice(string: Value, start: Value, stop: Value, step: Value) -> Value:
    if start is None and stop is None and step is None:
        return string
    length = length_of(string)
    if step is None:
        first = slicing.clamped(start, length, 1, 0)
        return part_of(string, first, slicing.clamped(stop, length, 1, length))
    source, picked = expanded(string), slicing.places(start, stop, step, length)
    made = new_text(kind_of(string), picked.length, source.is_wide)
    for place in range(picked.length):
        set_code(made, place, code_at(source, picked.start + place * picked.step))
    return finished(made)


def compare(first: Value, second: Value, for_equality: bool) -> int:
    if for_equality and length_of(first) != length_of(second):
        return 1
    left, right = expanded(first), expanded(second)
    common, start = min(left.length, right.length), 0
    if not (left.is_wide or right.is_wide):
        while start + 8 <= common and (
            machine("unaligned_word", left.at + start)
            == machine("unaligned_word", right.at + start)
        ):
            start += 8
    for place in range(start, common):
        if code_at(left, place) != code_at(right, place):
            return code_at(left, place) - code_at(right, place)
    return left.length - right.length


@inline
def matches(string: Text, place: int, part: Text) -> bool:
    for offset in range(part.length):
        if code_at(string, place + offset) != code_at(part, offset):
            return False
    return True


def find(string: Text, part: Text, start: int, stop: int) -> int:
    """The first place of `part`, or -1. Both strings are expanded."""
    for place in range(start, stop - part.length + 1):
        if matches(string, place, part):
            return place
    return -1


def count(string: Text, part: Text, start: int, stop: int) -> int:
    found = 0
    if part.length == 1 and not (string.is_wide or part.is_wide):
        code = part.at[0]
        for place in range(start, stop):
            found += string.at[place] == code
        return found
    while (start := find(string, part, start, stop)) >= 0:
        found, start = found + 1, start + max(part.length, 1)
    return found


@inline
def is_character(value: Value) -> bool:
    """Whether a value is a string of one Latin-1 character."""
    return raw(value) & 255 == 1 << 3 | SHORT_TEXT


@inline
def has_character(string: Value, character: Value) -> bool:
    """Whether a short string has a character. A byte of `gaps` is 0 wherever it does."""
    gaps = machine("shift_down", raw(string), 8) ^ (raw(character) >> 8) * _EACH_BYTE
    zeros = gaps - _EACH_BYTE & ~gaps & _EACH_BYTE << 7
    return zeros & (1 << 8 * length_of(string)) - 1 != 0


def contains(string: Value, part: Value) -> bool:
    source = expanded(string)
    if is_character(part) and not source.is_wide:
        for place in range(source.length):
            if source.at[place] == raw(part) >> 8:
                return True
        return False
    return find(source, argument(part), 0, source.length) >= 0


def bytes_of(numbers: Value) -> Text:
    codes: Tuple = sequences.as_sequence(numbers)
    made = new_text(BYTES, codes.length, 0)
    for place in range(codes.length):
        code: int = codes.at[place]
        if not 0 <= code < 256:
            raise ValueError
        made.at[place] = code
    return made
