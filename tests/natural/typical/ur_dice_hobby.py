"""The Royal Game of Ur. Style: a weekend project, with a dataclass of lists, replace() and a logger."""

import logging
import random
from dataclasses import dataclass, field, replace
from math import comb
from typing import List, Optional

import gamesearch as gs

DEPTH = 11
DICE = True

logger = logging.getLogger("ur")

N_PIECES = 4
START, FINISH = 0, 15
ROSETTES = {4, 8, 14}
SHARED = range(5, 13)
ROLL_ODDS = {n: comb(4, n) / 2**4 for n in range(5)}


def throw():
    return sum(random.randint(0, 1) for _ in range(4))


@dataclass
class Table:
    light: List[int] = field(default_factory=lambda: [START] * N_PIECES)
    dark: List[int] = field(default_factory=lambda: [START] * N_PIECES)
    light_to_play: bool = True
    roll: Optional[int] = None

    def sides(self):
        return (self.light, self.dark) if self.light_to_play else (self.dark, self.light)


def can_move(table: Table, square: int) -> bool:
    mine, theirs = table.sides()
    target = square + table.roll
    if table.roll == 0 or target > FINISH:
        return False
    if target != FINISH and target in mine:
        return False
    return not (target == 8 and target in theirs)  # the middle rosette is safe


def advance(table: Table, square: Optional[int]) -> Table:
    if square is None:
        logger.debug("no move with a %d", table.roll)
        return replace(table, roll=None, light_to_play=not table.light_to_play)

    new = replace(table, light=list(table.light), dark=list(table.dark), roll=None)
    mine, theirs = new.sides()
    target = square + table.roll
    mine.remove(square)
    mine.append(target)
    mine.sort()
    if target in SHARED and target in theirs:
        logger.debug(f"capture on {target}")
        theirs.remove(target)
        theirs.insert(0, START)
    if target not in ROSETTES:
        new.light_to_play = not new.light_to_play
    return new


class Game:
    def initial(self):
        return Table()

    def to_move(self, table):
        if table.roll is None:
            return gs.CHANCE
        return 0 if table.light_to_play else 1

    def chances(self, table):
        return list(ROLL_ODDS.items())

    def moves(self, table):
        if table.roll is None:
            return list(ROLL_ODDS)
        mine, _ = table.sides()
        return [sq for sq in sorted(set(mine)) if can_move(table, sq)] or [None]

    def play(self, table, move):
        if table.roll is None:
            return replace(table, roll=move)
        return advance(table, move)

    def outcome(self, table):
        if all(sq == FINISH for sq in table.light):
            return 100
        if all(sq == FINISH for sq in table.dark):
            return -100
        return None

    def evaluate(self, table):
        return sum(table.light) - sum(table.dark)

    def key(self, table):
        return (*table.light, *table.dark, table.light_to_play, table.roll)
