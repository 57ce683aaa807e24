"""CPython's own hashes. They decide the order of a set, and so the order of moves."""

from gamesearch.jit.objects.runtime import calls, ints, memory, scalars, text
from gamesearch.jit.objects.runtime.layout import (
    BYTES,
    CLASS,
    EQ,
    FLOAT,
    FROZENSET,
    HASH,
    INSTANCE,
    INT,
    TEXT,
    TUPLE,
    Bytes,
    Class,
    HalfWords,
    Instance,
    Set,
    Text,
    Tuple,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    bits_of,
    context,
    inline,
    machine,
    raw,
    shallow,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import (
    both_small,
    class_of,
    float_in,
    is_a,
    is_exactly,
    is_int,
    is_short_text,
    is_small,
    kind_of,
    plain,
    small,
    special,
)

TEXT_HASHES = 1024
"""How many short strings' hashes each thread remembers."""
NO_HASH = -1
"""No value has this hash."""
GOLDEN = 0x9E3779B97F4A7C15

_MODULUS = (1 << 61) - 1
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261


@inline
def hash_of(value: Value) -> int:
    if is_small(value) and machine("below", small(value) + _MODULUS - 1, 2 * _MODULUS - 1):
        return _valid(small(value))
    if is_short_text(value):
        known = _known(value)
        if machine("unlikely", known[0] != raw(value)):
            known[1] = _of_text(text.expanded(value))
            known[0] = raw(value)
        return known[1]
    return of_tuple(value) if is_exactly(value, TUPLE) else _of_object(value)


@inline
def likely_hash(value: Value) -> int:
    """A short string's hash if that is still remembered, and otherwise some other number."""
    return _known(value)[1]


@stands_for(hash)
@inline
def hash_value(value: Value, /) -> Value:
    return ints.signed(key_hash(value))


@inline
def _valid(code: int) -> int:
    return -2 if code == -1 else code


@shallow
def _of_object(value: Value) -> int:
    if value is None:
        return context.none_hash
    if is_a(value, TUPLE) and special(value, HASH) is MISSING:
        return of_tuple(value)
    if _known(value)[0] == raw(value):
        return _known(value)[1]
    return _by_class(value)


def _by_class(value: Value) -> int:
    code = _worked_out(value)
    if is_a(value, INSTANCE) and class_of(value).members is not None and memory.is_constant(value):
        _known(value)[0], _known(value)[1] = raw(value), code
    return code


@inline
def _worked_out(value: Value) -> int:
    if is_exactly(value, FROZENSET):
        return _of_frozenset(value)
    if scalars.small_or_self(value) is not value:
        return hash_of(scalars.small_or_self(value))
    method = special(value, HASH)
    if method is not MISSING:
        code = plain(calls.call(method, (value,), MISSING))
        if not is_int(code):
            raise GiveUp("__hash__ returns something other than an int")
        return _valid(ints.limb(code, 0)) if ints.limb_count(code) == 1 else of_int(code)
    value = plain(value)
    kind = kind_of(value)
    if kind == INT:
        return of_int(value)
    if kind == TEXT or kind == BYTES:
        return _of_text(text.expanded(value))
    if kind == TUPLE:
        return of_tuple(value)
    if kind == FROZENSET:
        return _of_frozenset(value)
    if kind == FLOAT:
        return of_float(float_in(value))
    if kind == INSTANCE:
        return of_identity(value)
    if kind == CLASS:
        return _of_class(value)
    raise GiveUp("it hashes a value that has no compiled hash", value)


def identity_of(instance: Instance) -> int:
    if instance.identity == 0:
        context.next_identity += 1
        instance.identity = context.next_identity
    return instance.identity


def of_identity(instance: Instance) -> int:
    if instance.origin == 0:
        context.may_reorder = 1  # In Python, a set of such objects has another order.
        return identity_of(instance)
    return _of_address(instance.origin)


@inline
def _of_class(kind: Class) -> int:
    return _of_address(kind.origin)


@inline
def _of_address(origin: int) -> int:
    return _valid(machine("funnel_right", origin, origin, 4))


def of_int(number: Value) -> int:
    size, code = ints.magnitude(number), 0
    for place in range(ints.limb_count(size) - 1, -1, -1):
        word = ints.limb(size, place)
        code = (_rotated(code, 3) + (word & _MODULUS) + (word >> 61 & 7)) % _MODULUS
    return _valid(-code) if ints.is_negative(number) else code


@inline
def _rotated(code: int, count: int) -> int:
    """`code` times 2 to the power `count`, modulo `_MODULUS`."""
    return code << count & _MODULUS | code >> 61 - count


def of_float(number: float) -> int:
    bits = bits_of(number)
    exponent, fraction = bits >> 52 & 2047, bits & (1 << 52) - 1
    if exponent == 2047:
        if fraction:
            raise GiveUp("it hashes a NaN")
        code = 314159
    else:
        code = _rotated(fraction | (1 << 52 if exponent else 0), (max(exponent, 1) - 1075) % 61)
    return _valid(-code) if bits < 0 else code


@shallow
def of_tuple(items: Tuple) -> int:
    """xxHash.

    This part makes no calls: it does small ints, and strings whose hash is remembered.
    """
    if _known(items)[0] == raw(items):
        return _known(items)[1]
    code = _PRIME_5
    for place in range(items.length):
        item = items.at[place]
        if is_small(item) and machine("below", small(item) + 1, _MODULUS):
            code = _mixed(code, _valid(small(item)))
        elif is_short_text(item) and _known(item)[0] == raw(item):
            code = _mixed(code, _known(item)[1])
        else:
            return _rest_of_tuple(items, place, code)
    code = _ended(code, items.length)
    if memory.is_constant(items):
        _known(items)[0], _known(items)[1] = raw(items), code
    return code


def _rest_of_tuple(items: Tuple, start: int, code: int) -> int:
    for place in range(start, items.length):
        code = _mixed(code, hash_of(items.at[place]))
    return _ended(code, items.length)


@inline
def _mixed(code: int, item: int) -> int:
    return _turned(code + item * _PRIME_2, 31) * _PRIME_1


@inline
def _last_term(length: int) -> int:
    return length ^ _PRIME_5 ^ 3527539


@inline
def _ended(code: int, length: int) -> int:
    code += _last_term(length)
    return 1546275796 if code == -1 else code


@inline
def _known(value: Value) -> Words:
    """The place in the hash cache for a short string, a constant tuple or an enum member.

    It holds the word of the value that used it last, and then the hash of that value.
    """
    return context.text_hashes + 2 * (raw(value) * GOLDEN >> 54 & TEXT_HASHES - 1)


@inline
def is_plain_tuple(value: Value) -> bool:
    """Whether a value hashes and compares as a tuple does, as most named tuples do."""
    if machine("likely", is_exactly(value, TUPLE)):
        return True
    return is_a(value, TUPLE) and special(value, HASH) is MISSING and special(value, EQ) is MISSING


@inline
def evident_hash(key: Tuple) -> int:
    """The hash of an int, of a pair of ints or of a remembered value; or else `NO_HASH`."""
    if raw(key) & 1:
        is_own_hash = machine("below", small(key) + _MODULUS - 1, 2 * _MODULUS - 1)
        return _valid(small(key)) if machine("likely", is_own_hash) else NO_HASH
    if is_plain_tuple(key) and key.length == 2 and both_small(key.at[0], key.at[1]):
        row, column = small(key.at[0]), small(key.at[1])
        if machine("likely", machine("below", row + (1 << 30) | column + (1 << 30), 1 << 31)):
            return _mixed(_mixed(_PRIME_5, _valid(row)), _valid(column)) + _last_term(2)
    return _known(key)[1] if _known(key)[0] == raw(key) else NO_HASH


@inline
def key_hash(key: Value) -> int:
    """`hash_of`, with the commonest keys done inline."""
    code = evident_hash(key)
    return any_hash(key) if code == NO_HASH else code


def any_hash(key: Value) -> int:
    """`hash_of`, as a call."""
    return hash_of(key)


def _of_frozenset(members: Set) -> int:
    if members.hash:
        return members.hash
    code = (members.length + 1) * 1927868237
    for place in range(members.mask + 1):
        if members.entries[2 * place] is not MISSING:
            each = raw(members.entries[2 * place + 1])
            code ^= (each ^ 89869747 ^ each << 16) * 3644798167
    code ^= machine("shift_down", code, 11) ^ machine("shift_down", code, 25)
    code = code * 69069 + 907133923
    members.hash = 590923713 if code == -1 else code
    return members.hash


def _of_text(string: Text) -> int:
    if string.hash == 0 and string.length:
        data, size = string.at, string.length
        if string.is_wide:
            characters: HalfWords = address(raw(data))
            widest = 0
            for place in range(size):
                widest |= characters[place]
            if widest < 1 << 16:  # CPython then keeps two bytes for each.
                data = memory.allocate(size // 4 + 1)
                for place in range(size):
                    data[2 * place], data[2 * place + 1] = characters[place], characters[place] >> 8
            size *= 2 if widest < 1 << 16 else 4
        string.hash = _valid(_siphash13(data, size))
    return string.hash


@inline
def _turned(word: int, count: int) -> int:
    return machine("funnel_left", word, word, count)


def _siphash13(data: Bytes, size: int) -> int:
    """Aumasson and Bernstein's SipHash, with one round for each word and three to finish."""
    a, b = context.secret0 ^ 0x736F6D6570736575, context.secret1 ^ 0x646F72616E646F6D
    c, d = context.secret0 ^ 0x6C7967656E657261, context.secret1 ^ 0x7465646279746573
    last = size >> 3
    for turn in range(last + 4):
        word = 0
        if turn < last:
            word = machine("unaligned_word", data + 8 * turn)
        elif turn == last:
            word = size << 56
            for place in range(size & 7):
                word |= data[8 * last + place] << 8 * place
        elif turn == last + 1:
            c ^= 255
        d ^= word
        a, c = a + b, c + d
        b, d = _turned(b, 13) ^ a, _turned(d, 16) ^ c
        a, c = _turned(a, 32) + d, c + b
        b, d = _turned(b, 17) ^ c, _turned(d, 21) ^ a
        a, c = a ^ word, _turned(c, 32)
    return a ^ b ^ c ^ d
