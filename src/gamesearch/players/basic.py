"""Players: anything that is called with a game and a state, and returns a move."""

from collections.abc import Callable
from copy import copy
from random import Random
from typing import Any, TypeAlias

from gamesearch import options as checks
from gamesearch.errors import GameError, IllegalMoveError
from gamesearch.game import CHANCE, Game, Move, State, legal_moves, require_game
from gamesearch.players.searcher import Searcher
from gamesearch.players.ties import search_with_random_ties
from gamesearch.result import Result

Player: TypeAlias = Callable[[Game[State, Move], State], Move]


class RandomPlayer:
    """Plays any legal move, each as likely as another."""

    def __init__(self, *, seed: int | None = None) -> None:
        self._seed = None if seed is None else checks.whole_number("seed", seed, 0)
        self._random = Random(self._seed)

    def __call__(self, game: Game[State, Move], state: State) -> Move:
        require_a_turn(game, state)
        return self._random.choice(legal_moves(game, state))

    def __repr__(self) -> str:
        return "RandomPlayer()" if self._seed is None else f"RandomPlayer(seed={self._seed})"

    def __str__(self) -> str:
        return "random"

    def fresh(self, seed: int) -> "RandomPlayer":
        """A new player for one game of a match."""
        player = copy(self)
        player._random = seeded_for_game(self._seed, seed)
        return player


class SearchPlayer:
    """Plays the move of `searcher(game, state, **options)`.

    With a `seed` it picks at random among moves of exactly equal value, within the same limits.
    A searcher that takes a seed of its own, such as `mcts`, is given one instead.
    """

    def __init__(
        self, searcher: Callable[..., object], *, seed: int | None = None, **options: Any
    ) -> None:
        if isinstance(searcher, Searcher):  # The command line makes its own.
            self._searcher = searcher
        else:
            self._searcher = Searcher(searcher, options)
            self._searcher.check_values()
        if seed is None:
            seed = self._searcher.options.get("seed")
        self._seed = None if seed is None else checks.whole_number("seed", seed, 0)
        self._random = None if self._seed is None else Random(self._seed)
        self.last_result: Result[Any] | None = None
        """The result behind the latest move. Its stats include the work of finding equal moves."""

    def __call__(self, game: Game[State, Move], state: State) -> Move:
        require_a_turn(game, state)
        if self._random is None:
            result = self._searcher(game, state)
        elif self._searcher.takes("seed"):
            result = self._searcher(game, state, seed=self._random.getrandbits(32))
        else:
            result = search_with_random_ties(self._searcher, game, state, self._random)
        self.last_result = result
        move: Move = result.line[0] if result.line else result.move  # type: ignore[assignment]
        return move

    def __repr__(self) -> str:
        seed = [] if self._seed is None else [f"seed={self._seed}"]
        arguments = [self._searcher.name, *self._searcher.shown_options(), *seed]
        return f"SearchPlayer({', '.join(arguments)})"

    def __str__(self) -> str:
        shown = ",".join(self._searcher.shown_options())
        return f"{self._searcher.name}:{shown}" if shown else self._searcher.name

    def fresh(self, seed: int) -> "SearchPlayer":
        """A new player for one game of a match. If this one has a table, it gets an empty one."""
        player = copy(self)
        player._searcher = self._searcher.fresh()
        player.last_result = None
        if self._seed is not None or self._searcher.takes("seed"):
            player._random = seeded_for_game(self._seed, seed)
        return player


def seeded_for_game(own_seed: int | None, seed: int) -> Random:
    """A generator that depends on both a player's seed and a game's."""
    return Random(f"{own_seed} {seed}")


def require_a_turn(game: Game[State, Any], state: State) -> None:
    require_game(game)
    if game.outcome(state) is not None:
        raise IllegalMoveError("There is no move to play: the game is over.")
    if game.to_move(state) == CHANCE:
        raise GameError(f"Chance decides in the state {state!r}, so no player has a move to make.")
