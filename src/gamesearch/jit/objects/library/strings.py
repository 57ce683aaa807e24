"""The methods of strings and bytes."""

import array

from gamesearch.jit.objects.library import makes_text
from gamesearch.jit.objects.runtime import formatting, sequences, slicing, text
from gamesearch.jit.objects.runtime.layout import (
    ARRAY,
    BYTES,
    DICT,
    SCALAR,
    TEXT,
    TUPLE,
    Text,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    GiveUp,
    inline,
    machine,
    methods_of,
    raw,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED, is_a, is_int, is_text, plain

_LOWER, _UPPER, _DIGIT, _SPACE, _OTHER = 1, 2, 4, 8, 16
_WIDE_SPACES = "".join(filter(str.isspace, map(chr, range(128, 0x3001))))


@stands_for(str)
@makes_text
def str_of(object: Value = "") -> Value:
    return formatting.str_of(object)


@stands_for(chr)
@inline
def character(code: int, /) -> Value:
    if not 0 <= code < 0x110000:
        raise GiveUp("a character's code is out of range")
    return text.character(code)


@stands_for(ord)
@inline
def code_of(character: Value, /) -> int:
    return raw(character) >> 8 if text.is_character(character) else _code_of(character)


def _code_of(character: Value) -> int:
    string: Text = character if is_a(character, BYTES) else text.argument(character)
    if string.length != 1:
        raise GiveUp(UNSUPPORTED, character)
    return text.code_at(string, 0)


@stands_for(bytes)
def bytes_of(source: Value = 0, /) -> Value:
    if is_int(plain(source)):
        if source < 0:
            raise ValueError
        return text.bytes_of([0] * source)
    if isinstance(source, array.array):
        return source.tobytes()
    if is_a(source, ARRAY):
        if source.ndim == 0:  # Python would take the number as a length.
            raise GiveUp(UNSUPPORTED, source)
        return source.tobytes()
    if is_text(plain(source)) or is_a(source, SCALAR) or hasattr(source, "__bytes__"):
        raise GiveUp(UNSUPPORTED, source)
    return source if is_a(source, BYTES) else text.bytes_of(source)


@inline
def _category(code: int) -> int:
    # Box drawing, shapes, chess pieces and cards have no case, and are no letters or digits.
    if machine("unlikely", code > 127) and not (0x2500 <= code < 0x2700 or code == 0xB7):
        raise GiveUp("it asks for the case or the kind of a character beyond ASCII")
    found = _LOWER * machine("below", code - 97, 26) | _UPPER * machine("below", code - 65, 26)
    is_space = machine("below", code - 9, 5) | machine("below", code - 28, 5)
    found |= _DIGIT * machine("below", code - 48, 10) | _SPACE * is_space
    return found | _OTHER * (found == 0)


@inline
def _categories(string: Value) -> int:
    return _category(raw(string) >> 8) if text.is_character(string) else _all_categories(string)


def _all_categories(string: Value) -> int:
    source, found = text.expanded(string), 0
    for place in range(source.length):
        found |= _category(text.code_at(source, place))
    return found


def _with_case_swapped(string: Value, categories: int) -> Value:
    source = text.expanded(string)
    made = text.new_text(TEXT, source.length, source.is_wide)
    for place in range(source.length):
        code = text.code_at(source, place)
        text.set_code(made, place, code ^ 32 * (_category(code) & categories != 0))
    return text.finished(made)


def _part(string: Value, part: Value) -> Text:
    """What to look for in a string, or in bytes."""
    if not is_a(string, BYTES):
        return text.argument(part)
    return part if is_a(part, BYTES) else text.bytes_of((part,))


@inline
def _start(string: Value, bound: Value) -> int:
    """The start of a search in a string. Unlike that of a slice, it may lie past the end."""
    place: int = 0 if bound is None else bound
    return max(place + len(string), 0) if place < 0 else min(place, len(string) + 1)


@inline
def _stop(string: Value, bound: Value) -> int:
    return slicing.clamped(bound, len(string), 1, len(string))


def _found(place: int) -> int:
    if place < 0:
        raise ValueError
    return place


def find(self: Value, part: Value, start: Value = None, end: Value = None, /) -> int:
    return text.find(text.expanded(self), _part(self, part), _start(self, start), _stop(self, end))


def find_last(self: Value, part: Value, start: Value = None, end: Value = None, /) -> int:
    source, wanted = text.expanded(self), _part(self, part)
    for place in range(_stop(self, end) - wanted.length, _start(self, start) - 1, -1):
        if text.matches(source, place, wanted):
            return place
    return -1


class _Searching:
    find = find
    rfind = find_last

    def index(self: Value, part: Value, start: Value = None, end: Value = None, /) -> int:
        return _found(find(self, part, start, end))

    def rindex(self: Value, part: Value, start: Value = None, end: Value = None, /) -> int:
        return _found(find_last(self, part, start, end))

    def count(self: Value, part: Value, start: Value = None, end: Value = None, /) -> int:
        return text.count(
            text.expanded(self), _part(self, part), _start(self, start), _stop(self, end)
        )


@methods_of(bytes)
class BytesMethods(_Searching):
    def decode(self: Value, /) -> Value:
        if self and max(self) > 127:
            raise GiveUp("it decodes bytes beyond ASCII")
        return "".join([chr(code) for code in self])


def _has_affix(string: Value, affixes: Value, at_end: bool) -> bool:
    source = text.expanded(string)
    for affix in affixes if is_a(affixes, TUPLE) else (affixes,):
        part = text.argument(affix)
        spare = source.length - part.length
        if spare >= 0 and text.matches(source, spare if at_end else 0, part):
            return True
    return False


def _stripped(string: Value, characters: Value, left: bool, right: bool) -> Value:
    start, stop = 0, len(string)
    if not (characters is None or is_text(plain(characters))):
        raise GiveUp(UNSUPPORTED, characters)
    while left and start < stop and _is_among(string[start], characters):
        start += 1
    while right and start < stop and _is_among(string[stop - 1], characters):
        stop -= 1
    return text.part_of(string, start, stop)


def _is_among(character: Value, characters: Value) -> bool:
    if characters is None:
        code: int = ord(character)
        return _category(code) == _SPACE if code < 128 else character in _WIDE_SPACES
    return text.contains(text.argument(characters), character)


def _filler(fill: Value) -> Value:
    if text.argument(fill).length != 1:
        raise GiveUp(UNSUPPORTED, fill)
    return fill


@methods_of(str)
class StrMethods(_Searching):
    join = text.join

    def upper(self: Value, /) -> Value:
        return _with_case_swapped(self, _LOWER)

    def lower(self: Value, /) -> Value:
        return _with_case_swapped(self, _UPPER)

    casefold = lower

    def swapcase(self: Value, /) -> Value:
        return _with_case_swapped(self, _LOWER | _UPPER)

    def capitalize(self: Value, /) -> Value:
        return _with_case_swapped(self[:1], _LOWER) + _with_case_swapped(self[1:], _UPPER)

    def title(self: Value, /) -> Value:
        starts = [not self[max(at - 1, 0) : at].isalpha() for at in range(len(self))]
        return "".join(
            [each.upper() if starts[at] else each.lower() for at, each in enumerate(self)]
        )

    def isupper(self: Value, /) -> bool:
        return _categories(self) & (_LOWER | _UPPER) == _UPPER

    def islower(self: Value, /) -> bool:
        return _categories(self) & (_LOWER | _UPPER) == _LOWER

    def isalpha(self: Value, /) -> bool:
        return 0 < _categories(self) <= _LOWER | _UPPER

    def isalnum(self: Value, /) -> bool:
        return 0 < _categories(self) < _SPACE

    def isdigit(self: Value, /) -> bool:
        return _categories(self) == _DIGIT

    isdecimal = isnumeric = isdigit

    def isspace(self: Value, /) -> bool:
        return _categories(self) == _SPACE

    def startswith(self: Value, prefix: Value, start: Value = None, end: Value = None, /) -> bool:
        return _has_affix(self[start:end], prefix, False) and _start(self, start) <= _stop(
            self, end
        )

    def endswith(self: Value, suffix: Value, start: Value = None, end: Value = None, /) -> bool:
        return _has_affix(self[start:end], suffix, True) and _start(self, start) <= _stop(self, end)

    def removeprefix(self: Value, prefix: Value, /) -> Value:
        return self[text.argument(prefix).length :] if _has_affix(self, (prefix,), False) else self

    def removesuffix(self: Value, suffix: Value, /) -> Value:
        return self[: len(self) - len(suffix)] if _has_affix(self, (suffix,), True) else self

    def strip(self: Value, chars: Value = None, /) -> Value:
        return _stripped(self, chars, True, True)

    def lstrip(self: Value, chars: Value = None, /) -> Value:
        return _stripped(self, chars, True, False)

    def rstrip(self: Value, chars: Value = None, /) -> Value:
        return _stripped(self, chars, False, True)

    def ljust(self: Value, width: int, fill: Value = " ", /) -> Value:
        return formatting.padded(self, width, _filler(fill), "<")

    def rjust(self: Value, width: int, fill: Value = " ", /) -> Value:
        return formatting.padded(self, width, _filler(fill), ">")

    def center(self: Value, width: int, fill: Value = " ", /) -> Value:
        room = max(width - len(self), 0)
        before = (room >> 1) + (room & width & 1)
        return _filler(fill) * before + self + fill * (room - before)

    def zfill(self: Value, width: int, /) -> Value:
        signs = 1 if self[:1] in ("+", "-") else 0
        return self[:signs] + formatting.padded(self[signs:], width - signs, "0", ">")

    def split(self: Value, /, sep: Value = None, maxsplit: int = -1) -> Value:
        if sep is None:
            return _words(self, maxsplit)
        source, gap = text.expanded(self), text.argument(sep)
        if gap.length == 0:
            raise ValueError
        parts, start = [], 0
        while len(parts) != maxsplit and (end := text.find(source, gap, start, source.length)) >= 0:
            sequences.push(parts, text.part_of(self, start, end))  # type: ignore[arg-type]
            start = end + gap.length
        sequences.push(parts, text.part_of(self, start, source.length))  # type: ignore[arg-type]
        return parts

    def partition(self: Value, sep: Value, /) -> Value:
        parts = StrMethods.split(self, text.finished(text.argument(sep)), 1)
        return (parts[0], plain(sep), parts[1]) if len(parts) == 2 else (self, "", "")

    def rsplit(self: Value, /, sep: Value = None, maxsplit: int = -1) -> Value:
        mirrored = None if sep is None else text.finished(text.argument(sep))[::-1]
        return [part[::-1] for part in StrMethods.split(self[::-1], mirrored, maxsplit)[::-1]]

    def rpartition(self: Value, sep: Value, /) -> Value:
        parts = StrMethods.rsplit(self, text.finished(text.argument(sep)), 1)
        return (parts[0], plain(sep), parts[1]) if len(parts) == 2 else ("", "", self)

    def splitlines(self: Value, /) -> Value:
        if any(each in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029" for each in self):
            raise GiveUp("it splits lines that end in something other than a line feed")
        lines = StrMethods.split(self, "\n")
        return lines if lines[-1] else lines[:-1]

    def replace(self: Value, old: Value, new: Value, count: int = -1, /) -> Value:
        if text.argument(old).length == 0:
            gaps = len(self) + 1 if count < 0 else count
            parts = ["", *self, ""][: gaps + 1]
            return text.join(text.finished(text.argument(new)), parts) + self[gaps:]
        return text.join(text.finished(text.argument(new)), StrMethods.split(self, old, count))

    def translate(self: Value, table: Value, /) -> Value:
        if not is_a(table, DICT):
            raise GiveUp(UNSUPPORTED, table)
        found = [table[ord(each)] if ord(each) in table else each for each in self]
        return "".join([chr(each) if is_int(each) else each for each in found if each is not None])

    @staticmethod
    def maketrans(old: Value, new: Value, /) -> Value:
        return {ord(first): ord(second) for first, second in zip(old, new, strict=True)}

    def encode(self: Value, /) -> Value:
        codes = [ord(each) for each in self]
        if codes and max(codes) > 127:
            raise GiveUp("it encodes a string beyond ASCII")
        return text.bytes_of(codes)

    @makes_text
    def format(self: Value, /, *args: Value, **kwargs: Value) -> Value:
        first, *fields = StrMethods.split(self, "{")
        parts = [first]
        unnumbered: int = 0
        for field in fields:
            inside, end, after = StrMethods.partition(field, "}")
            name, _, spec = StrMethods.partition(inside, ":")
            if (
                not end
                or "}" in first + after
                or not (name == "" or name in kwargs or name.isdigit())
            ):
                raise GiveUp("it calls `format` with a template that has no compiled form")
            unnumbered += name == ""
            value = kwargs[name] if name in kwargs else args[int(name) if name else unnumbered - 1]
            parts += formatting.format_of(value, spec), after
        if "}" in first or 0 < unnumbered < len(fields):
            raise GiveUp("it calls `format` with a template that has no compiled form")
        return "".join(parts)


def _words(string: Value, most: int) -> Value:
    words = []
    while string := _stripped(string, None, True, False):
        end = len(string) if len(words) == most else 0
        while end < len(string) and not _is_among(string[end], None):
            end += 1
        words.append(string[:end])
        string = string[end:]
    return words
