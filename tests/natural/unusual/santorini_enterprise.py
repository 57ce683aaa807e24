"""Santorini on 5x5. Style: an architect's Protocols, Generics, strategies and cached_property."""

from __future__ import annotations

import dataclasses
from abc import ABC, abstractmethod
from functools import cached_property, singledispatchmethod
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

import gamesearch as gs

DEPTH = 2
S = TypeVar("S")


class Space(NamedTuple):
    row: int
    col: int

    def touches(self, other: Space) -> bool:
        return max(abs(self.row - other.row), abs(self.col - other.col)) == 1


class Turn(NamedTuple):
    worker: int
    to: Space
    build: Space | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Island:
    SPACES: ClassVar = tuple(Space(r, c) for r in range(5) for c in range(5))
    NEAR: ClassVar[dict] = {}
    levels: tuple[int, ...] = (0,) * 25
    workers: tuple[Space, ...]
    player: int = 0

    @singledispatchmethod
    def height(self, space) -> int:
        return self.levels[5 * space.row + space.col]

    @height.register
    def _(self, worker: int) -> int:
        return self.height(self.workers[worker])

    def open_around(self, space: Space) -> list[Space]:
        if space not in self.NEAR:
            self.NEAR[space] = tuple(filter(space.touches, self.SPACES))
        return [s for s in self.NEAR[space] if s not in self.workers and self.height(s) < 4]

    @cached_property
    def steps(self) -> list[Turn]:
        return [
            Turn(w, to)
            for w in (2 * self.player, 2 * self.player + 1)
            for to in self.open_around(self.workers[w])
            if self.height(to) <= self.height(w) + 1
        ]


class Heuristic(Protocol):
    def __call__(self, island: Island, worker: int, /) -> float: ...


class Altitude:
    def __call__(self, island: Island, worker: int, /) -> float:
        return 10.0 * island.height(worker)


def elbow_room(island: Island, worker: int, /) -> float:
    return len(island.open_around(island.workers[worker]))


class BaseGame(ABC, Generic[S]):
    heuristics: tuple[Heuristic, ...] = ()

    @abstractmethod
    def initial(self) -> S: ...

    def to_move(self, state: S) -> int:
        return state.player

    def evaluate(self, state: S) -> float:
        return sum(h(state, w) * (1 if w < 2 else -1) for h in self.heuristics for w in range(4))


class Game(BaseGame[Island]):
    heuristics = (Altitude(), elbow_room)

    def initial(self) -> Island:
        return Island(workers=(Space(1, 1), Space(2, 2), Space(1, 2), Space(2, 1)))

    def moves(self, island: Island):
        for step in island.steps:
            if island.height(step.to) == 3:
                yield step
                continue
            for site in [*island.open_around(step.to), island.workers[step.worker]]:
                yield step._replace(build=site)

    def play(self, island: Island, turn: Turn) -> Island:
        return dataclasses.replace(
            island,
            levels=tuple(h + (s == turn.build) for s, h in zip(Island.SPACES, island.levels)),
            workers=tuple(turn.to if i == turn.worker else s for i, s in enumerate(island.workers)),
            player=1 - island.player,
        )

    def outcome(self, island: Island) -> int | None:
        if 3 in map(island.height, island.workers) or not island.steps:
            return gs.WIN if island.player else gs.LOSS
        return None
