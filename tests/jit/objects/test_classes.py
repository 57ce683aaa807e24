"""Inheritance, and the ways to make and to copy an object, on the object route."""

import abc
import copy
from collections import defaultdict
from functools import lru_cache, total_ordering
from typing import Generic, Protocol, TypeVar, runtime_checkable

import pytest

from tests.support.cases import Cases, hidden, name_of

cases = Cases()
Item = TypeVar("Item")


class Piece(abc.ABC):
    worth = 1

    def __init__(self, side):
        self.side, self.__secret = side, side + 1

    @abc.abstractmethod
    def steps(self): ...

    @classmethod
    def pair(cls):
        return cls(0), cls(1)

    def turned(self):
        return type(self)(1 - self.side), self.__class__(self.__secret), type(self).worth


class Straight(Piece):
    def steps(self):
        return ["straight", *(super().steps() or ())]


class Slanted(Piece):
    worth = 3

    def __init__(self, side, *, reach=7):
        super().__init__(side)
        self.reach, self.__secret = reach, "own"

    def steps(self):
        return ["slanted", self.__secret]

    @classmethod
    def pair(cls):
        return super().pair()[::-1]


class Queen(Straight, Slanted):
    pass


@Piece.register
class Ghost:
    pass


@cases.compiles
def diamond(n):
    piece = (Straight, Slanted, Queen)[n % 3](n)
    return piece.steps(), piece.turned(), piece.pair(), type(piece).pair(), type(piece).__name__


@cases.compiles
def asking_for_a_class(n):
    thing = (Queen(0), Ghost(), n)[n % 3]
    return isinstance(thing, Piece), issubclass(type(thing), (Slanted, int)), type(thing).__name__


@cases.may_give_up
def registered_class(n):
    return isinstance(Ghost(), hidden(Piece)), issubclass(Ghost, hidden(Piece))


@cases.may_give_up
def abstract_class(n):
    return hidden(Piece)(n)


@runtime_checkable
class Scored(Protocol):
    def score(self):
        return 0


class Box(Scored, Generic[Item]):
    __slots__ = ("__item", "spare")

    def __init__(self, item):
        super().__init__()
        self.__item = item

    def score(self):
        return super().score() + self.__item


@cases.compiles
def protocol_and_slots(n):
    box = copy.deepcopy(Box(n))
    return box.score(), isinstance(box, Scored), isinstance(n, Scored), hasattr(box, "spare")


@cases.may_give_up
def generic_alias(n):
    return Box[int](n).score()


class Even(type):
    def __instancecheck__(cls, value):
        return value % 2 == 0

    @property
    def size(cls):
        return cls.side**2


class Grid(metaclass=Even):
    side = 3


@cases.may_give_up
def metaclass_test(n):
    return isinstance(n, Grid)


@cases.compiles
def metaclass_property(n):
    return Grid.size + hidden(Grid).size


class Square(int):
    def __new__(cls, row, column):
        made = super().__new__(cls, 8 * row + column)
        made.row = row
        return made

    def __getnewargs__(self):
        return divmod(int(self), 8)

    def __radd__(self, other):
        return "reflected"


class Mark(str):
    def other(self):
        return Mark("O" if self == "X" else "X")


class Pair(tuple):
    def __new__(cls, first, second):
        return super().__new__(cls, (first, second))

    def __eq__(self, other):
        return self[0] == other[0]

    __hash__ = tuple.__hash__


@cases.compiles
def subclasses_of_values(n):
    square, mark = copy.deepcopy(Square(n, 1)), Mark("X").other()
    sums = square + 1, 1 + square, 0.5 + square, {square: 1}[8 * n + 1]
    return square, square.row, sums, mark, mark.lower(), f"{mark}{square}", hash(Pair(n, 2))


@cases.may_give_up
def copy_calls_new(n):
    return copy.copy(Pair(n, 2))


@total_ordering
class Board:
    def __init__(self, size):
        self.cells, self.rule = [0] * size, self.count

    def count(self):
        return len(self.cells)

    def __eq__(self, other):
        return self.cells == other.cells

    def __lt__(self, other):
        return self.cells < other.cells

    def __hash__(self):
        return tuple(self.cells).__hash__()

    def clone(self):
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def clone_by_assignment(self):
        twin = self.__class__.__new__(self.__class__)
        twin.__dict__ = self.__dict__.copy()
        return twin


class Careful(Board):
    def __deepcopy__(self, memo):
        twin = memo[id(self)] = Careful.__new__(Careful)
        for name, value in vars(self).items():
            setattr(twin, name, copy.deepcopy(value, memo))
        return twin


@cases.compiles
def copying_idioms(n):
    board = (Board, Careful)[n % 2](n)
    twins = board.clone(), board.clone_by_assignment(), copy.copy(board), copy.deepcopy(board)
    board.cells.append(1)
    return [(twin.rule(), twin >= board, list(vars(twin)), hash(twin)) for twin in twins]


class Forgetful:
    def __init__(self):
        self.kept, self.cache = [1], {1: 2}

    def __getstate__(self):
        state = self.__dict__.copy()
        del state["cache"]
        return state

    def __setstate__(self, state):
        self.__dict__.update(state)
        self.cache = {}


@cases.compiles
def state_hooks(n):
    return copy.deepcopy(Forgetful()), copy.copy(Forgetful())


class Doubling(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, 2 * value)


class Tagged(defaultdict):
    pass


@cases.may_give_up
def copy_sets_each_item(n):
    return copy.copy(Doubling({1: n}))


@cases.may_give_up
def copy_drops_attributes(n):
    table = Tagged(int)
    table.tag = n
    return hasattr(copy.deepcopy(table), "tag")


class IllegalMoveError(ValueError):
    def __init__(self, move):
        super().__init__(f"not {move}")
        self.move = move


@cases.compiles
def own_errors(n):
    try:
        if n == 5:
            raise NotImplementedError("later")
        raise IllegalMoveError(n) if n else KeyError("key")
    except IllegalMoveError as error:
        return error.move, error.args, str(error)
    except LookupError as error:
        return str(error)


class Rules:
    @lru_cache(maxsize=None)  # noqa: B019, UP033
    def paths(self, n):
        return 1 if n < 2 else self.paths(n - 1) + self.paths(n - 2)

    @staticmethod
    def double(n):
        return 2 * n

    def play_up(self, n):
        return n + 1

    def play_down(self, n):
        return n - 1


RULES = Rules()
TABLE = {0: RULES.play_up, 1: Rules.double, 2: RULES.paths, 5: lambda n: -n}


@cases.compiles
def methods_as_values(n):
    way = ("up", "down", "nowhere")[n % 3]
    chosen = getattr(RULES, f"play_{way}", RULES.double)
    return TABLE[n](n), chosen(n), hasattr(hidden(RULES), "play_" + way), Rules().paths(n)


def ranked(rank):
    def mark(function):
        function.rank = rank
        return function

    return mark


@ranked(2)
def attack(n):
    return n


def retreat(n):
    return -n


@cases.compiles
def marks_on_functions(n):
    return [(each.__name__, getattr(each, "rank", n), each(n)) for each in (attack, retreat)]


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_compiled_code_does_as_python_does(function):
    cases.check(function)
