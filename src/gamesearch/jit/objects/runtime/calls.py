"""Calls whose callee is not known until the rules run, closures, and exceptions."""

from gamesearch.jit.objects.runtime import dicts, memory, sequences, sets, slicing, values
from gamesearch.jit.objects.runtime.layout import (
    CALL,
    CLASS,
    DICT,
    FUNCTION,
    INSTANCE,
    ITERATOR,
    LIST,
    NEW,
    SET,
    TUPLE,
    Cell,
    Class,
    Dict,
    Function,
    List,
    Set,
    Tuple,
    Value,
)
from gamesearch.jit.objects.runtime.primitives import (
    MISSING,
    GiveUp,
    context,
    enter,
    inline,
    raw,
    reraise,
)

_WRONG_ARGUMENTS = "a call has arguments that the compiled function does not take"


@inline
def call(function: Function, arguments: Tuple, keywords: Value) -> Value:
    """Call any value. `keywords` is a new dict, or `MISSING`."""
    is_plain = values.is_a(function, FUNCTION) and function.arity == arguments.length
    if is_plain and keywords is MISSING:
        return enter(function.entry, function, arguments)
    return _call(function, arguments, keywords)


def _call(function: Function, arguments: Tuple, keywords: Value) -> Value:
    if values.is_a(function, FUNCTION):
        if function.entry:
            return enter(function.entry, function, _bind(function, arguments, keywords))
        return call(function.captured[0], _with_first(function.captured[1], arguments), keywords)
    if values.is_a(function, CLASS):
        kind: Class = function  # type: ignore[assignment]
        if kind.specials[NEW] is not MISSING:
            return call(kind.specials[NEW], arguments, keywords)
    method = values.special(function, CALL)
    if method is MISSING:
        raise GiveUp("it calls something that has no compiled form", function)
    return call(method, _with_first(function, arguments), keywords)


def _with_first(first: Value, arguments: Tuple) -> Tuple:
    made = sequences.new_tuple(arguments.length + 1)
    made.at[0] = first
    for place in range(arguments.length):
        made.at[place + 1] = arguments.at[place]
    return made


def _bind(function: Function, arguments: Tuple, keywords: Dict) -> Tuple:
    """A value for each named parameter, then the tuple for * and the dict for **."""
    signature: Tuple = function.signature
    names: Tuple = signature.at[0]
    defaults: Tuple = function.defaults
    positional, only_positional = values.small(signature.at[1]), values.small(signature.at[2])
    has_star, has_stars = signature.at[3] is True, signature.at[4] is True
    if arguments.length > positional and not has_star:
        raise GiveUp(_WRONG_ARGUMENTS)
    bound = sequences.new_list(0, names.length + 2)
    for place in range(names.length):
        value: Value = MISSING
        if keywords is not MISSING and place >= only_positional:
            value = dicts.get(keywords, names.at[place], MISSING)
        is_named = value is not MISSING
        if is_named:
            dicts.pop(keywords, names.at[place])
        if place < min(positional, arguments.length):
            if is_named:
                raise GiveUp(_WRONG_ARGUMENTS)
            value = arguments.at[place]
        elif not is_named:
            value = defaults.at[place]
            if value is NotImplemented:
                raise GiveUp(_WRONG_ARGUMENTS)
        sequences.push(bound, value)
    if has_star:
        sequences.push(bound, slicing.get_slice(arguments, positional, None, None))
    if has_stars:
        sequences.push(bound, dicts.empty() if keywords is MISSING else keywords)
    elif keywords is not MISSING and keywords.length:
        raise GiveUp(_WRONG_ARGUMENTS)
    return bound


def add_keywords(keywords: Dict, more: Dict) -> None:
    if not values.is_exactly(more, DICT):
        mapping: Value = more
        more = {**mapping}
    length = keywords.length + more.length
    dicts.update(keywords, more)
    for name in more:  # type: ignore[attr-defined]
        if not values.is_text(name) or keywords.length != length:
            raise GiveUp(_WRONG_ARGUMENTS)


def blank(kind: Class) -> Value:
    """An object of a class, before `__init__`."""
    header, layout = kind.instance_header, kind.instance_header & 255
    if layout == INSTANCE and not kind.wraps:
        return values.new_instance(header, kind.slots)
    if layout == LIST:
        return recast(sequences.empty_list(), List.WORDS, kind)
    if layout == DICT:
        return recast(dicts.empty(), Dict.WORDS, kind)
    if layout == SET:
        return recast(sets.empty(), Set.WORDS, kind)
    raise GiveUp("it makes an object of a class that has no compiled form", kind)


def recast(model: Value, words: int, kind: Class) -> Value:
    """A copy of a new object of a built-in class, as an object of a subclass."""
    made = values.new_with_slots(kind.instance_header, kind.slots, words)
    memory.copy_words(raw(made) + 8, raw(model) + 8, words - 1)
    return made


@inline
def initialised(returned: Value) -> None:
    if returned is not None:
        raise GiveUp("__init__ returns a value")


@inline
def new_function(entry: int, arity: int, signature: Value, defaults: Value, cells: Value) -> Value:
    made: Function = memory.new(FUNCTION, Function.WORDS)
    made.entry, made.arity, made.signature = entry, arity, signature
    made.defaults, made.captured = defaults, cells
    return made


def refuse_change_to_code(owner: Value) -> None:
    """Refuse to set an attribute of a class or a function that is a constant."""
    if (values.is_a(owner, CLASS) or values.is_a(owner, FUNCTION)) and memory.is_constant(owner):
        memory.refuse_change()


def bound_method(function: Value, first: Value) -> Value:
    return new_function(0, -1, None, None, (function, first))


@inline
def captured(function: Function, place: int) -> Value:
    cells: Tuple = function.captured
    return cells.at[place]


@inline
def new_cell() -> Cell:
    made: Cell = memory.new(ITERATOR, Cell.WORDS)
    made.value = MISSING
    return made


@inline
def cell_value(cell: Cell) -> Value:
    return cell.value


@inline
def set_cell(cell: Cell, value: Value) -> None:
    memory.writing(cell)
    cell.value = value


def throw(error: Value) -> Value:
    """Raise an exception, or a class of them. If nothing catches it, Python raises its own."""
    kind: Class = error if values.is_a(error, CLASS) else values.class_of(error)
    is_error = kind.ancestors is not MISSING and kind.is_error != 0
    context.error = error if is_error else MISSING
    return reraise()


def catches(kind: Class) -> bool:
    """Whether `except kind` takes the exception in flight."""
    error = context.error
    if values.is_a(kind, TUPLE):
        for each in kind:  # type: ignore[attr-defined]
            if catches(each):
                return True
        return False
    if not values.is_a(kind, CLASS) or not kind.is_error:
        raise GiveUp(values.UNSUPPORTED, kind)
    return values.descends(error if values.is_a(error, CLASS) else values.class_of(error), kind)


def caught() -> Value:
    error = context.error
    context.error, context.site = MISSING, 0
    return blank(error) if values.is_a(error, CLASS) else error


@inline
def is_abandoned() -> bool:
    """Whether the failure in flight is a call giving up, which no `except` may catch."""
    return context.error is MISSING


@inline
def note_site(site: int) -> None:
    if context.site == 0:
        context.site = site


@inline
def tuple_of_class(header: int, slots: int, items: Tuple) -> Value:
    made: Tuple = values.new_with_slots(header, slots, Tuple.WORDS)
    made.length, made.at = items.length, items.at
    if values.is_a(items, LIST):
        made.at = memory.duplicate(items.at, items.length)
    return made
