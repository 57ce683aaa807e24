"""How values lie in memory.

The low bits of a word say what it is:

    ...xx1  an int of 63 bits
    ...010  None, False, True or NotImplemented
    ...100  a string of up to seven Latin-1 characters, after a byte that holds the length
    ...000  the address of an object, or 0 for no value

An object starts with a header: the number of its class, then a byte for its kind. Its attributes,
if it has any, lie in slots before the header.
"""

from typing import Annotated, Any, ClassVar, Generic, Self, TypeAlias, TypeVar

Value: TypeAlias = Any
Address: TypeAlias = Annotated[Any, "address"]
_Item = TypeVar("_Item")

NONE, FALSE, TRUE, NOT_IMPLEMENTED = 2, 10, 18, 26
SHORT_TEXT = 4
UNIQUE_BITS = 1 | SHORT_TEXT
"""A word with either bit is an int or a short string, and equals no other such word."""
SLACK_WORDS = 16
"""How far a copy may run past the end of what has been allocated."""
SMALLEST, LARGEST = -(1 << 62), (1 << 62) - 1

# The kinds. Each is also the number of its built-in class.
LIST, TUPLE, TEXT, BYTES, DICT, SET, FROZENSET, RANGE, FLOAT, INT = range(10)
SLICE, ARRAY, INSTANCE, FUNCTION, ITERATOR, CLASS, OPAQUE, BOOL, NONE_TYPE, SCALAR = range(10, 20)
SCALAR_CLASSES = 11
"""NumPy's scalars have a class for each dtype, from `SCALAR` on."""
FIRST_ERROR = SCALAR + SCALAR_CLASSES
ERRORS = (IndexError, KeyError, ValueError, ZeroDivisionError, StopIteration, AssertionError)
FIRST_OWN_CLASS = NUMPY_TEXT = FIRST_ERROR + len(ERRORS)
"""`np.str_` is held as any other subclass of `str` is."""

_OPERATORS = "add sub mul truediv floordiv mod pow lshift rshift and or xor matmul"
_PROTOCOLS = (
    "lt le eq ne gt ge neg pos invert abs bool len hash iter next reversed contains getitem "
    "setitem delitem missing call index int float copy deepcopy str repr format new as_plain"
)
SPECIALS = (
    *(f"__{prefix}{name}__" for prefix in ("", "r", "i") for name in _OPERATORS.split()),
    *(f"__{name}__" for name in _PROTOCOLS.split()),
    "keys",
)
"""The special methods, in the order of `Class.specials`."""
ADD, SUB, MUL, DIVIDE, FLOOR_DIVIDE, MOD, POW, LEFT, RIGHT, AND, OR, XOR, MATMUL = range(13)
REFLECTED, IN_PLACE = 13, 26
LT, LE, EQ, NE, GT, GE, NEG, POS, INVERT, ABS, TRUTH, LEN, HASH, ITER, NEXT = range(39, 54)
REVERSED, CONTAINS, GET_ITEM, SET_ITEM, DELETE_ITEM, NO_ITEM, CALL, INDEX = range(54, 62)
TO_INT, TO_FLOAT, COPY, DEEP_COPY, STR, REPR, FORMAT, NEW, AS_PLAIN, KEYS_OF = range(62, 72)

# Why a call of the rules ended early: `Context.verdict`.
REDO, REFUSED, OUT_OF_MEMORY, NEEDS_ROOM, NEEDS_SERIALS = range(5)


class Pointer(Generic[_Item]):
    """The address of a row of items. Adding a number moves it by that many."""

    def __getitem__(self, index: int) -> _Item:
        raise NotImplementedError

    def __setitem__(self, index: int, item: _Item) -> None:
        raise NotImplementedError

    def __add__(self, count: int) -> Self:
        raise NotImplementedError


class Values(Pointer[Value]): ...


class Words(Pointer[int]): ...


class Floats(Pointer[float]): ...


class HalfWords(Pointer[int]): ...


class Bytes(Pointer[int]): ...


class Struct:
    """Each field takes one word."""

    FIELDS: ClassVar[dict[str, tuple[int, Any]]] = {}
    """The place and the annotation of each field."""
    WORDS: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        own = enumerate(cls.__annotations__.items(), cls.WORDS)
        cls.FIELDS = cls.FIELDS | {name: (place, kind) for place, (name, kind) in own}
        cls.WORDS = len(cls.FIELDS)


class Object(Struct):
    header: int


class Sized(Object):
    length: int


class Tuple(Sized):
    at: Values


class List(Tuple):
    room: int


class Text(Sized):
    """A string that is too long or too wide for a word, or a `bytes`."""

    at: Bytes
    hash: int
    """0 until it is needed."""
    is_wide: int
    """Whether each character takes four bytes, which is so only if one is beyond Latin-1."""


class Float(Object):
    number: float


class BigInt(Sized):
    """An int of more than 63 bits. Its words follow in two's complement, the lowest first."""


SPREAD = 4
"""Places in a dict's index for each entry, so that most misses end at the first."""


class Dict(Sized):
    entries: Values
    """A hash, a key and a value for each, in the order of insertion. A deleted key is 0."""
    used: int
    room: int
    index: HalfWords
    """A hash table with linear probing, of `SPREAD * room` places: an entry's number plus one."""
    version: int


class Set(Sized):
    """The same table as CPython's, so that a set is iterated in the same order."""

    entries: Values
    """A key and a hash for each. A deleted one has no key, and the hash -1."""
    mask: int
    fill: int
    finger: int
    version: int
    hash: int
    """A frozenset's, or 0 until it is needed."""


class Range(Sized):
    start: int
    stop: int
    step: int


class Slice(Object):
    start: Value
    stop: Value
    step: Value


class Instance(Object):
    identity: int
    """A number that its copies in a table share with it; 0 until it is needed."""
    origin: int
    """Its `id` in Python, if it came from there."""


class Opaque(Object):
    """A Python object that compiled code can only pass along."""

    origin: int


class Cell(Object):
    value: Value


class Function(Object):
    entry: int
    """The address of its code, or 0 for a bound method."""
    signature: Value
    """The parameters' names; how many are positional, and only so; whether it has * and **."""
    defaults: Value
    captured: Value
    """A tuple of cells, or for a bound method the function and its first argument."""
    arity: int
    """The number of arguments that can be passed on as they are, or -1."""


class Iterator(Object):
    entry: int
    """A generator's code, whose variables follow. It is 0 for a `Cursor`."""
    position: int


class Cursor(Iterator):
    source: Value
    version: int
    part: int
    """Of a dict's entries: the keys, the values, or both."""


KEYS, VALUES, ITEMS = 1, 2, 3


class Class(Object):
    instance_header: int
    slots: int
    slot_names: Value
    attribute_slots: Value
    """The name and slot of each attribute, by name; or `None` if an object may hold more."""
    ancestors: Value
    specials: Values
    wraps: int
    """Whether the class extends int, float or str. The plain value is then in the first slot."""
    is_error: int
    members: Value
    """An enum's members, as a tuple and then as a dict by name."""
    origin: int
    """Its `id` in Python."""


class Array(Object):
    """Every item takes a word, whatever the dtype. Unused leading axes have length 1."""

    at: Words
    dtype: int
    ndim: int
    size: int
    base: Value
    """The array that owns the items."""
    flags: int
    length0: int
    length1: int
    length2: int
    length3: int
    stride0: int
    stride1: int
    stride2: int
    stride3: int


CONTIGUOUS, READ_ONLY, ORDER_UNKNOWN, MAY_BE_SHARED = 1, 2, 4, 8
"""`MAY_BE_SHARED` marks a base whose items NumPy might share with another, so no write is safe."""


class Packed(Array):
    """A constant whose items are narrower than words, and lie where NumPy has them."""

    data: int


class Scalar(Object):
    bits: int


class Store(Struct):
    """Values that outlive the arena, each with a number. Python gives it memory and serials."""

    lock: int
    recent: Dict
    older: Dict
    top: int
    limit: int
    serial: int
    serials_left: int
    survivors: Words
    """The places of the older entries that are still to be copied to the recent ones."""
    survivors_left: int


class Context(Struct):
    """One thread's state. The program's table of constants follows it."""

    top: int
    """The arena's next free byte."""
    limit: int
    floor: int
    """Where this call's own objects start."""
    base: int
    end: int
    pin: int
    trail: Value
    first_number: float
    second_number: float

    error: Value
    """The exception in flight, or 0 if the call is being abandoned."""
    verdict: int
    reason: int
    culprit: Value
    site: int
    stack_floor: int
    patience: int

    constants: int
    constants_end: int
    shared_constants: int
    shared_constants_end: int
    classes: Values
    empty_row: Value
    next_identity: int
    may_reorder: int
    """Whether the rules have done what might order their moves differently another time."""
    none_hash: int
    secret0: int
    secret1: int
    text_hashes: Words
    made_text: int
    met_partial_order: int

    key_shape: Value
    key_width: int
    key_words: Words
    keys: Store
    moves: Store
    memos: Store

    exact_shape: Value
    """This and the next fields are for the keys of a tablebase."""
    exact_width: int
    exact_words: Words
    exact_rows: Dict
