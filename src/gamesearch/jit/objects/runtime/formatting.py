"""Values as text, and text as numbers."""

from gamesearch.jit.objects.runtime import arithmetic, calls, ints, sequences, text
from gamesearch.jit.objects.runtime.layout import (
    DICT,
    FIRST_OWN_CLASS,
    FLOAT,
    FORMAT,
    INT,
    LIST,
    REPR,
    SET,
    STR,
    TEXT,
    TUPLE,
    Text,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, context, inline, machine
from gamesearch.jit.objects.runtime.values import (
    as_float,
    class_number,
    float_in,
    is_a,
    is_bool,
    is_exactly,
    is_int,
    is_short_text,
    is_small,
    is_text,
    kind_of,
    plain,
    small,
    special,
    unwrapped,
    whole_number,
)

_NO_TEXT = "it turns a value into text in a way that has no compiled form"
NO_SPEC = ""
_EXACT_POWERS = 22
_LONGEST_NUMBER = 400


def digits(number: Value, base: int) -> Value:
    """The digits of an int's absolute value."""
    if is_small(number) and 0 <= small(number) < min(base, 10):
        context.made_text = 1
        return text.character(48 + small(number))
    number = ints.magnitude(number)
    length = max(ints.bit_length(number), 1)
    if length > 8000:
        raise GiveUp(_NO_TEXT, number)
    made, start = text.new_text(TEXT, length, 0), length
    while base == 2 and start:
        start -= 1
        place = length - 1 - start
        made.at[start] = 48 + (ints.limb(number, place >> 6) >> (place & 63) & 1)
    while start == length or (start and number != 0):
        digit: int = number % base
        number, start = number // base, start - 1
        made.at[start] = digit + (48 if digit < 10 else 87)
    return text.finished(text.expanded(text.part_of(made, start, length)))


def _fixed(number: float, decimals: int) -> Text:
    if not arithmetic.is_finite(number) or decimals > 50:
        raise GiveUp(_NO_TEXT)
    made = text.new_text(TEXT, _LONGEST_NUMBER, 0)
    made.length = machine("print_float", made.at, _LONGEST_NUMBER, decimals, number)
    return made


def _with_point(written: Text) -> Value:
    """Replace a decimal comma, since the C library follows the locale and Python does not."""
    for place in range(written.length):
        if written.at[place] == 44:
            written.at[place] = 46
    return text.finished(written)


def rounded(number: float, decimals: int) -> float:
    if decimals < 0:
        raise GiveUp("it rounds a float to tens or hundreds")
    scale = 1.0
    for _ in range(min(decimals, _EXACT_POWERS)):
        scale *= 10.0
    whole: float = machine("rint", number * scale)
    is_clear = machine("abs", whole) < 1e9 and machine("abs", number * scale - whole) < 0.499
    if is_clear and decimals <= _EXACT_POWERS:  # The product's own rounding cannot have mattered.
        return whole / scale
    return machine("read_float", _fixed(number, decimals).at)


def _float_text(number: float) -> Value:
    if not arithmetic.is_finite(number):
        return "inf" if number > 0 else "-inf" if number < 0 else "nan"
    if number == 0 or 1e-4 <= machine("abs", number) < 1e15:
        for decimals in range(1, 22):
            written = _fixed(number, decimals)
            if machine("read_float", written.at) == number:
                return _with_point(written)
    raise GiveUp(_NO_TEXT)


@inline
def _checked(answer: Value) -> Value:
    if not is_text(answer):
        raise GiveUp(_NO_TEXT, answer)
    return answer


def str_of(value: Value) -> Value:
    if special(value, STR) is not MISSING:
        return _checked(calls.call(special(value, STR), (value,), MISSING))
    return value if is_text(value) else repr_of(value)


def repr_of(value: Value) -> Value:
    if special(value, REPR) is not MISSING:
        return _checked(calls.call(special(value, REPR), (value,), MISSING))
    if class_number(value) >= FIRST_OWN_CLASS:  # Its methods for text may have been left out.
        raise GiveUp(_NO_TEXT, value)
    return built_in_repr(value)


def built_in_repr(value: Value) -> Value:
    value = unwrapped(value)
    kind = kind_of(value)
    if kind == INT:
        return "-" + digits(value, 10) if ints.is_negative(value) else digits(value, 10)
    if value is None or is_bool(value):
        return "None" if value is None else "True" if value is True else "False"
    if kind == FLOAT:
        return _float_text(float_in(value))
    if kind == TEXT:
        return _quoted(text.expanded(value))
    if kind == DICT:
        pairs = [repr_of(key) + ": " + repr_of(value[key]) for key in value]
        return "{" + text.join(", ", pairs) + "}"
    if kind > TUPLE and not is_exactly(value, SET):
        raise GiveUp(_NO_TEXT, value)
    inside = text.join(", ", [repr_of(item) for item in value])
    if kind == SET:
        return "{" + inside + "}" if value else "set()"
    if kind == LIST:
        return "[" + inside + "]"
    return "(" + inside + (",)" if len(value) == 1 else ")")


def _quoted(string: Text) -> Value:
    for place in range(string.length):
        code = text.code_at(string, place)
        is_symbol = 0x2500 <= code < 0x2700 or 0xAE <= code < 0x250
        if not (32 <= code < 127 or is_symbol) or code == 39 or code == 92:
            raise GiveUp(_NO_TEXT)
    return "'" + text.finished(string) + "'"


def padded(body: Value, width: int, fill: Value, align: Value) -> Value:
    room = width - len(body)
    if room <= 0:
        return body
    before = room if align == ">" else room >> 1 if align == "^" else 0
    return fill * before + body + fill * (room - before)


def _number_at(spec: Text, start: int) -> int:
    """The end of the run of digits at `start`."""
    while start < spec.length and 48 <= text.code_at(spec, start) <= 57:
        start += 1
    return start


@inline
def field(value: Value, spec: Value) -> Value:
    """A part of an f-string."""
    if spec is NO_SPEC and is_short_text(value):
        return value
    if spec is NO_SPEC and is_small(value) and machine("below", small(value), 10):
        context.made_text = 1
        return text.character(48 + small(value))
    return format_of(value, spec)


def format_of(value: Value, spec: Value) -> Value:
    if spec is NO_SPEC and is_small(value) and small(value) >= 0:
        return digits(value, 10)
    if special(value, FORMAT) is not MISSING:
        return _checked(calls.call(special(value, FORMAT), (value, spec), MISSING))
    return str_of(value) if spec == "" else built_in_format(value, spec)


def built_in_format(value: Value, spec: Value) -> Value:
    """The fill, alignment, sign, width, precision and type of the mini-language."""
    value = plain(value)
    fill: Value = MISSING
    align: Value = MISSING
    if len(spec) > 1 and spec[1] in "<>^":
        fill, align, spec = spec[0], spec[1], spec[2:]
    elif spec and spec[0] in "<>^":
        align, spec = spec[0], spec[1:]
    sign: Value = ""
    if spec and spec[0] in "+ " and not is_text(value):
        sign, spec = spec[0], spec[1:]
    has_zeros = spec[:1] == "0"
    end = _number_at(text.expanded(spec), 0)
    width: int = parse_int(spec[:end], 10) if end else 0
    spec, precision = spec[end:], -1
    if spec[:1] == "." and (end := _number_at(text.expanded(spec), 1)) > 1:
        precision, spec = small(parse_int(spec[1:end], 10)), spec[end:]
    if is_text(value) and (spec == "" or spec == "s"):
        body = value if precision < 0 else value[:precision]
        align = "<" if align is MISSING else align
    else:
        body = _number_text(value, spec, precision)
        if body[0] == "-":
            sign, body = "-", body[1:]
        if has_zeros and align is MISSING:
            body = padded(body, width - len(sign), "0", ">")
        body, align = sign + body, ">" if align is MISSING else align
    return padded(body, width, fill if fill is not MISSING else "0" if has_zeros else " ", align)


def _number_text(number: Value, style: Value, precision: int) -> Value:
    if is_int(number) and precision < 0 and len(style) < 2 and style in "dbox":
        base = 2 if style == "b" else 8 if style == "o" else 16 if style == "x" else 10
        return "-" + digits(number, base) if ints.is_negative(number) else digits(number, base)
    if style == "f" and (is_int(number) or is_a(number, FLOAT)):
        return _with_point(_fixed(as_float(number), 6 if precision < 0 else precision))
    if style == "" and precision < 0 and is_a(number, FLOAT):
        return _float_text(float_in(number))
    raise GiveUp(_NO_TEXT, number)


def interpolate(template: Value, given: Value) -> Value:
    """The `%` operator."""
    if is_a(given, DICT):
        raise GiveUp(_NO_TEXT, given)
    arguments: Tuple = given if is_a(given, TUPLE) else (given,)
    source, parts = text.expanded(template), sequences.empty_list()
    start = used = 0
    while (mark := text.find(source, text.expanded("%"), start, source.length)) >= 0:
        sequences.push(parts, template[start:mark])
        start = mark + 1
        while start < source.length and 45 <= text.code_at(source, start) <= 57:
            start += 1
        spec, style = template[mark + 1 : start], template[start : start + 1]
        start += 1
        if style == "%" and spec == "":
            sequences.push(parts, "%")
        elif used == arguments.length or spec[:2] == "-0" or spec[:2] == "0-":
            raise GiveUp(_NO_TEXT)
        else:
            sequences.push(parts, _converted(arguments.at[used], spec, style))
            used += 1
    if used != arguments.length:
        raise GiveUp(_NO_TEXT)
    sequences.push(parts, template[start:])
    return text.join("", parts)


def _converted(value: Value, spec: Value, style: Value) -> Value:
    is_left = spec[:1] == "-"
    spec = "<" + spec[1:] if is_left else spec
    if (style == "s" or style == "r") and spec[:1] != "0":
        written = str_of(value) if style == "s" else repr_of(value)
        return built_in_format(written, spec if is_left else ">" + spec)
    if style == "d" or style == "i":
        number = ints.truncate(float_in(value)) if is_a(value, FLOAT) else whole_number(value)
        return built_in_format(number, spec + "d")
    if style == "f":
        return built_in_format(as_float(value), spec + "f")
    if style == "x":
        return built_in_format(whole_number(value), spec + "x")
    raise GiveUp(_NO_TEXT)


def parse_int(string: Value, base: int) -> Value:
    source, string = text.argument(string), unwrapped(string)
    if not 2 <= base <= 36 or source.length > 4000:
        raise GiveUp("it reads an int in a way that has no compiled form")
    sign = text.code_at(source, 0) if source.length else 0
    start = 1 if sign == 43 or sign == 45 else 0
    if (base == 2 or base == 16) and string[start : start + 2] == ("0b" if base == 2 else "0x"):
        start += 2
    number: Value = 0
    is_valid = start < source.length
    for place in range(start, source.length):
        code = text.code_at(source, place)
        letter = (code | 32) - 87 if 97 <= code | 32 <= 122 else 99
        digit = code - 48 if 48 <= code <= 57 else letter
        may_be_prefix = base != 10 and place == start + 1 and digit >= base
        if code <= 32 or code == 95 or code > 126 or may_be_prefix:
            if source.length == 1 and code < 127:
                raise ValueError
            raise GiveUp("it reads an int in a way that has no compiled form")
        is_valid = is_valid and digit < base
        number = number * base + digit
    if not is_valid:
        raise ValueError
    return -number if sign == 45 else number
