"""Double-dummy whist, six cards each. Style: a tutorial reader's Enums and ordered Card class."""

from enum import Enum, IntEnum, auto, unique
from functools import total_ordering
from operator import attrgetter
from typing import NamedTuple

DEPTH = 18
DEAL = "A♠ 9♠ K♥ 8♥ Q♦ 9♣/K♠ 8♠ Q♥ A♦ 9♦ J♣/Q♠ A♥ 9♥ J♦ K♣ 8♣/J♠ 10♠ J♥ K♦ A♣ Q♣"

Rank = IntEnum("Rank", "8 9 10 J Q K A", start=8)


@unique
class Suit(Enum):
    CLUBS = "♣"
    DIAMONDS = "♦"
    HEARTS = "♥"
    SPADES = "♠"


class Seat(Enum):
    NORTH = auto()
    EAST = auto()
    SOUTH = auto()
    WEST = auto()

    def __add__(self, steps):
        return Seat((self.value - 1 + steps) % len(Seat) + 1)

    @property
    def team(self):
        return int(self in (Seat.EAST, Seat.WEST))


@total_ordering
class Card:
    __slots__ = "rank", "suit"

    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit

    @classmethod
    def from_text(cls, text):
        return cls(Rank[text[:-1]], Suit(text[-1]))

    def __repr__(self):
        return f"{self.rank.name:>2}{self.suit.value}"

    def __eq__(self, other):
        return (self.rank, self.suit) == (other.rank, other.suit)

    def __lt__(self, other):
        return (self.suit.name, self.rank) < (other.suit.name, other.rank)

    def __hash__(self):
        return hash(repr(self))


class Deal(NamedTuple):
    hands: dict
    leader: Seat = Seat.WEST
    trick: tuple = ()
    lead: int = 0

    @property
    def seat(self):
        return self.leader + len(self.trick)


class Game:
    trumps = Suit.HEARTS

    def initial(self):
        hands = [frozenset(map(Card.from_text, hand.split())) for hand in DEAL.split("/")]
        return Deal(dict(zip(Seat, hands)))

    def to_move(self, deal):
        return deal.seat.team

    def moves(self, deal):
        hand = sorted(deal.hands[deal.seat], reverse=True)
        return deal.trick and [card for card in hand if card.suit is deal.trick[0].suit] or hand

    def play(self, deal, card):
        hands = {seat: hand - {card} for seat, hand in deal.hands.items()}
        trick = deal.trick + (card,)
        if len(trick) < len(Seat):
            return deal._replace(hands=hands, trick=trick)
        best = max(trick, key=lambda c: (c.suit is self.trumps, c.suit is trick[0].suit, c.rank))
        winner = deal.leader + trick.index(best)
        return Deal(hands, winner, lead=deal.lead + (-1 if winner.team else 1))

    def outcome(self, deal):
        return None if any(deal.hands.values()) else deal.lead

    def evaluate(self, deal):
        honours = [0, 0]
        for seat, hand in deal.hands.items():
            honours[seat.team] += sum(r >= Rank.K for r in map(attrgetter("rank"), hand))
        return deal.lead + (honours[0] - honours[1]) / 2

    def key(self, deal):
        return tuple(deal.hands.values()), *deal[1:]
