"""Dataclasses, named tuples and enums on the object route."""

import copy
import dataclasses
import enum
from collections import namedtuple
from dataclasses import InitVar, dataclass, field
from typing import ClassVar, NamedTuple

import pytest

from tests.support.cases import Cases, hidden, name_of

cases = Cases()


@dataclass(frozen=True, order=True, slots=True)
class Spot:
    row: int
    column: int = 0
    note: str = field(default="", compare=False, repr=False)


@dataclass
class Base:
    SIZE: ClassVar[int] = 3
    spot: Spot
    scale: InitVar[int] = 1
    trail: list = field(default_factory=list)
    total: int = field(init=False, default=0)

    def __post_init__(self, scale):
        self.total = scale * self.spot.row


@dataclass(kw_only=True)
class Heir(Base):
    hands: dict = field(default_factory=lambda: {"a": [Spot(1)]})


@dataclass(frozen=True)
class Fixed:
    count: int


class Thawed(Fixed):
    pass


@cases.compiles
def options(n):
    spots = sorted({Spot(n), Spot(1, 1), Spot(1, 0, "x")})
    heir = Heir(spots[0], 3, [n])
    return spots, heir, repr(heir), heir == copy.deepcopy(heir), heir == Base(spots[0]), heir.SIZE


@cases.compiles
def functions_of_the_module(n):
    changes = {"trail": [(n, Spot(2))]}
    heir = dataclasses.replace(Heir(Spot(n)), **changes)
    names = [each.name for each in dataclasses.fields(heir) + dataclasses.fields(Spot)]
    return dataclasses.astuple(heir), dataclasses.asdict(heir), names


@cases.may_give_up
def frozen(n):
    thing = (Fixed, Thawed)[n % 2](n)
    if n == 2:
        del thing.count
    thing.extra = 1
    if n == 5:
        thing.count = 1
    return thing.extra


@cases.may_give_up
def unhashable(n):
    return hash(Base(Spot(n)))


class Step(NamedTuple):
    across: int
    down: int = 0

    def __add__(self, other):
        return Step(self.across + other.across, self.down + other.down)

    @property
    def size(self):
        return abs(self.across) + abs(self.down)


class Hand(namedtuple("Hand", "cards score")):
    __slots__ = ()

    def __new__(cls, cards, score=None):
        return super().__new__(cls, cards, sum(cards) if score is None else score)

    def drawn(self, card):
        return self._replace(cards=[*self.cards, card])


@cases.compiles
def named_tuples(n):
    step, hand = Step(n) + Step(1, -2), copy.deepcopy(Hand([n, 1]).drawn(2))
    return step, step.size, step._asdict(), Step._make([n, n]), hand, str(hand), hand._fields


class Side(enum.Enum):
    WHITE = 1
    BLACK = -1
    FIRST = WHITE

    def __invert__(self):
        return Side(-self.value)

    @classmethod
    def _missing_(cls, value):
        return cls.WHITE if value == 0 else None


class Kind(enum.Enum):
    PAWN = "p", 1
    ROOK = "r", 5

    def __init__(self, letter, worth):
        self.letter, self.worth = letter, worth


class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Suit(enum.StrEnum):
    CLUBS = enum.auto()
    HEARTS = enum.auto()


class Wall(enum.Flag):
    NORTH = enum.auto()
    EAST = enum.auto()
    SOUTH = enum.auto()


class Right(enum.IntFlag):
    SHORT = 1
    LONG = 2


@cases.compiles
def enums_with_methods(n):
    kind = list(Kind)[n % 2]
    return ~Side(n), Side["FIRST"].name, kind.worth, kind.value, f"{kind}", list(Side.__members__)


@cases.compiles
def enums_that_are_values(n):
    rank, suit = Rank(n % 2 + 1), hidden(Suit.HEARTS)
    return rank + n, [0, 1, 2][rank], max(rank, 1), suit.upper(), suit == "hearts", f"{rank}{suit}"


@cases.compiles
def flags(n):
    walls, rights = Wall(n) | Wall.EAST, Right(n % 4) & ~Right.LONG
    return walls, Wall.NORTH in walls, list(walls), len(walls), ~walls, bool(rights), rights


@pytest.mark.parametrize("function", list(cases), ids=name_of)
def test_compiled_code_does_as_python_does(function):
    cases.check(function)
