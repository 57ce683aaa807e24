"""Descriptors, the hooks for attributes and `__dict__`, on the object route."""

import copy
from functools import cached_property, partialmethod, singledispatch, singledispatchmethod
from types import SimpleNamespace

import pytest

from tests.support.cases import Cases, hidden, name_of

cases = Cases()


class Clamped:
    def __init__(self, most):
        self.most = most

    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, holder, owner):
        return self.most if holder is None else holder.__dict__[self.name] + 100

    def __set__(self, holder, value):
        holder.__dict__[self.name] = min(value, self.most)


class Private:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, holder, owner=None):
        return getattr(holder, self.name, "unset")

    def __set__(self, holder, value):
        setattr(holder, self.name, [value])

    def __delete__(self, holder):
        setattr(holder, self.name, None)


class OfTheClass(property):
    def __get__(self, holder, owner):
        return self.fget(owner)


class Unit:
    health, label = Clamped(3), Private()

    def __init__(self, health):
        self.health = health

    @OfTheClass
    def title(cls):
        return cls.__name__

    def moved(self, by, times=1):
        return self.health + by * times

    forward = partialmethod(moved, 1, times=2)

    @singledispatchmethod
    def size(self, thing):
        return "other"

    @size.register
    def _(self, thing: int):
        return "int"

    @size.register(bool)
    @size.register(tuple)
    def _(self, thing, extra=0):
        return extra


@cases.compiles
def descriptors(n):
    unit = Unit(n)
    labels = [unit.label]
    unit.label = n
    labels.append(unit.label)
    del unit.label
    return unit.health, Unit.health, labels, unit.label, unit


@cases.may_give_up
def subclass_of_property(n):
    return Unit.title, Unit(n).title


@singledispatch
def weight(thing):
    return 0


weight.register(list, lambda things: sum(map(weight, things)))
weight.register(int, lambda number: number)


@cases.compiles
def descriptors_of_functools(n):
    unit = Unit(n)
    sizes = [unit.size(each) for each in (n, True, "", ())]
    return unit.forward(), unit.forward(times=n), sizes, unit.size((), 4), weight([n, [2, "x"]])


class Wrapper:
    def __init__(self, inner):
        self._inner = inner

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._inner, name)

    @property
    def most(self):
        return self._inner.nothing


class Counted:
    most = 9

    def __init__(self, count):
        self.count = count

    def twice(self):
        return 2 * self.count


@cases.compiles
def delegation(n):
    outer = copy.deepcopy(Wrapper(Counted(n)))
    return outer.count, outer.twice(), outer.most, hasattr(outer, "_x"), getattr(outer, "y", n)


class Dotted(dict):
    __getattr__ = dict.get
    __setattr__ = dict.__setitem__


@cases.compiles
def dict_with_dots(n):
    table = Dotted(turn=n)
    table.count = n + 1
    return table.turn, table.count, table.other, dict(table)


class Logged:
    def __init__(self):
        object.__setattr__(self, "log", [])
        self.level = 1

    def __setattr__(self, name, value):
        self.log.append(name)
        super().__setattr__(name, value)

    @property
    def level(self):
        return self._level

    @level.setter
    def level(self, value):
        self._level = 10 * value


@cases.compiles
def own_setattr(n):
    thing = Logged()
    thing.level += n
    return thing.level, thing.log


class Lazy:
    def __init__(self, n):
        self.n = n

    @cached_property
    def row(self):
        return [self.n]

    @property
    def total(self):
        try:
            return self._total
        except AttributeError:
            self._total = self.n + 1
            return self._total


LAZY, ALSO_LAZY = Lazy(3), Lazy(4)


@cases.compiles
def lazy_attributes(n):
    lazy = Lazy(n)
    lazy.row.append(lazy.total)
    before, lazy.n = lazy.row, 7
    del lazy.row
    lazy.__dict__.pop("_total", None)
    return before, lazy.row, lazy.total, list(vars(lazy))


@cases.compiles
def cached_property_of_a_constant(n):
    return LAZY.row is LAZY.row, hidden(ALSO_LAZY).row


@cases.compiles
def missing_attributes(n):
    thing = (None, Counted(n), n)[n % 3]
    try:
        del Counted(n).most
    except AttributeError:
        return thing.count, hasattr([], "__len__"), hasattr(type(thing), "other")


@cases.compiles
def read_only_property(n):
    Lazy(n).total = 1


class Loose:
    def __init__(self, n):
        if n % 2:
            self.late = 0
        self.early, self.late = 1, 2


@cases.compiles
def order_of_attributes(n):
    loose = Loose(n)
    return list(vars(loose).items()), {**vars(copy.copy(loose))}, {"late": n} in [loose.__dict__]


class Slotted:
    __slots__ = ("count",)


@cases.may_give_up
def no_dict(n):
    return vars((Slotted(), n, [])[n % 3])


@cases.may_give_up
def a_missing_special_method_is_no_attribute_error(n):
    try:
        return list(reversed((Slotted(), n, None)[n % 3]))
    except AttributeError:
        return "caught"


@cases.compiles
def namespaces(n):
    first = SimpleNamespace(rank=n, file=[1])
    second = SimpleNamespace(**vars(first))
    second.rank += 1
    third = SimpleNamespace(file=[1], rank=n)
    return first, second, third, first == third, first != second, copy.deepcopy(third)


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_compiled_code_does_as_python_does(function):
    cases.check(function)
