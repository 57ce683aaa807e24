"""What all objects, classes and exceptions have."""

from gamesearch.jit.objects.runtime import (
    calls,
    formatting,
    hashing,
    ints,
    memory,
    sequences,
    values,
)
from gamesearch.jit.objects.runtime.layout import (
    CALL,
    CLASS,
    ERRORS,
    FUNCTION,
    INSTANCE,
    OPAQUE,
    TUPLE,
    Class,
    Value,
    Words,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    address,
    inline,
    machine,
    methods_of,
    stands_for,
)
from gamesearch.jit.objects.runtime.values import UNSUPPORTED


def new_object(kind: Value, /) -> Value:
    if not values.is_a(kind, CLASS):
        raise GiveUp(UNSUPPORTED, kind)
    return calls.blank(kind)


def new_tuple(kind: Class, items: Value = (), /) -> Value:
    if not values.is_a(kind, CLASS) or kind.instance_header & 255 != TUPLE:
        raise GiveUp(UNSUPPORTED, kind)
    return calls.tuple_of_class(kind.instance_header, kind.slots, sequences.as_sequence(items))


def new_wrapper(kind: Class, plain: Value) -> Value:
    """An object of a subclass of int, float or str."""
    if not issubclass(kind, type(plain)) or not kind.wraps or kind.members is not None:
        raise GiveUp(UNSUPPORTED, kind)
    made = values.new_instance(kind.instance_header, kind.slots)
    values.set_slot(made, 0, plain)
    return made


def set_plainly(self: Value, name: Value, value: Value, /) -> None:
    """`object.__setattr__`, as a value. The translator emits a direct call itself."""
    set_plainly(self, name, value)


@methods_of(object)
class ObjectMethods:
    __new__ = staticmethod(new_object)  # type: ignore[assignment]
    __setattr__ = set_plainly  # type: ignore[assignment]

    def __init__(self, /) -> None:
        pass

    def __hash__(self, /) -> Value:
        if not values.is_a(self, INSTANCE):
            raise GiveUp(UNSUPPORTED, self)
        return ints.signed(hashing.of_identity(self))  # type: ignore[arg-type]


# Each of these classes has an `__init__` of its own, and they all do the same.
@methods_of(BaseException, Exception, ArithmeticError, LookupError, RuntimeError, TypeError)
@methods_of(NotImplementedError, AttributeError, OverflowError, RecursionError, *ERRORS)
class ErrorMethods:
    def __init__(self, /, *args: Value) -> None:
        self.args = args

    def __str__(self, /) -> Value:
        if isinstance(self, KeyError) and len(self.args) == 1:
            return repr(self.args[0])
        return formatting.str_of(self.args[0] if len(self.args) == 1 else self.args or "")


@methods_of(type)
class EnumClassMethods:
    """The special methods of an enum's class."""

    def __iter__(self: Value, /) -> Value:
        return iter(_members(self)[0])

    def __reversed__(self: Value, /) -> Value:
        return reversed(_members(self)[0])

    def __len__(self: Value, /) -> Value:
        return len(_members(self)[0])

    def __getitem__(self: Value, name: Value, /) -> Value:
        return _members(self)[1][name]

    def __contains__(self: Value, member: Value, /) -> Value:
        if values.class_of(member) is not self or member not in _members(self)[0]:
            raise GiveUp(UNSUPPORTED, self)
        return True


def lacking(name: Value, known: Value) -> Value:
    """`getattr` with a name that matches none of the program's attributes."""
    if not values.is_text(name) or name in known or name[:2] == "__":
        raise GiveUp("it names an attribute that has no compiled form")
    return MISSING


def about_to_change(owner: Value) -> None:
    """Refuse a change to a constant. If Python made it, the compiled rules would not see it."""
    if values.is_object(owner) and memory.is_constant(owner):
        memory.refuse_change()


@inline
def add_to_count(place: int, amount: Value) -> None:
    """Add to a counter, whose `place` is in words from the start of the context."""
    number = values.plain(amount)
    if not (values.is_small(number) and abs(number) < 1 << 24):
        memory.refuse_change()
    counts: Words = address(machine("context"))
    counts[place] += values.small(number)


def unlisted_member() -> Value:
    raise GiveUp("it asks an enum for a value that none of its members has")


def _members(kind: Class) -> Value:
    if kind.members is None:
        raise GiveUp(UNSUPPORTED, kind)
    return kind.members


@stands_for(callable)
def is_callable(value: Value, /) -> bool:
    kind = values.kind_of(value)
    if kind == OPAQUE:
        raise GiveUp(UNSUPPORTED, value)
    return kind == FUNCTION or kind == CLASS or values.special(value, CALL) is not MISSING


@stands_for(issubclass)
def is_subclass(kind: Class, ancestor: Class, /) -> bool:
    if values.is_exactly(ancestor, TUPLE):
        return any(is_subclass(kind, each) for each in ancestor)
    if not (values.is_a(kind, CLASS) and values.is_a(ancestor, CLASS)) or kind.ancestors is MISSING:
        raise GiveUp(UNSUPPORTED, kind)
    return values.descends(kind, values.concrete(ancestor))
