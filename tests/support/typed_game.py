"""A user's game with types of its own. `.ci/run` checks it with mypy against the built wheel."""

from collections.abc import Iterator
from typing import NamedTuple, assert_type

import gamesearch as gs
from gamesearch.games import ConnectFour


class Pile(NamedTuple):
    stones: int
    player: int


class Take(NamedTuple):
    stones: int


class Nim:
    def initial(self) -> Pile:
        return Pile(5, 0)

    def to_move(self, pile: Pile) -> int:
        return pile.player

    def moves(self, pile: Pile) -> Iterator[Take]:
        return (Take(stones) for stones in (1, 2) if stones <= pile.stones)

    def play(self, pile: Pile, take: Take) -> Pile:
        return Pile(pile.stones - take.stones, 1 - pile.player)

    def outcome(self, pile: Pile) -> int | None:
        return None if pile.stones else gs.WIN if pile.player else gs.LOSS


game: gs.Game[Pile, Take] = Nim()
assert_type(gs.solve(Nim()), gs.Result[Take])
assert_type(gs.search(Nim(), evaluate=lambda pile: pile.stones).move, Take | None)
assert_type(gs.alphabeta(Nim(), Pile(3, 1)).line, tuple[Take, ...])
assert_type(gs.analyze(Nim()), list[gs.Result[Take]])
assert_type(next(gs.deepen(Nim())), gs.Result[Take])
assert_type(gs.mcts(Nim()).move, Take | None)
assert_type(gs.tabulate(Nim())[Pile(5, 0)], gs.Result[Take])
assert_type(gs.replay(Nim(), []), Pile)
assert_type(gs.RandomPlayer()(game, game.initial()), Take)
assert_type(gs.SearchPlayer(gs.solve)(game, game.initial()), Take)
assert_type(gs.perft(ConnectFour(), 1, jit=False), int)
gs.match(Nim(), gs.RandomPlayer(), gs.SearchPlayer(gs.solve), games=2)
