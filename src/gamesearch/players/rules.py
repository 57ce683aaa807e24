"""A tic-tac-toe player that follows a list of rules and never looks ahead."""

from random import Random

from gamesearch import options
from gamesearch.errors import GameError
from gamesearch.games.ideas import ideas
from gamesearch.games.tictactoe import Boards, TicTacToe
from gamesearch.players.basic import require_a_turn, seeded_for_game


class RulesPlayer:
    """Plays tic-tac-toe by the first idea that applies.

    They are: win, block, fork, block a fork, centre, opposite corner, empty corner, empty edge.
    Of the cells that follow the idea it takes the first, or with a `seed` a random one.
    """

    def __init__(self, *, seed: int | None = None) -> None:
        self._seed = None if seed is None else options.whole_number("seed", seed, 0)
        self._random = None if seed is None else Random(self._seed)

    def __call__(self, game: TicTacToe, state: Boards) -> int:
        _, cells = self.advice(game, state)
        return self._random.choice(cells) if self._random else cells[0]

    def __repr__(self) -> str:
        return "RulesPlayer()" if self._seed is None else f"RulesPlayer(seed={self._seed})"

    def __str__(self) -> str:
        return "rules"

    @staticmethod
    def advice(game: TicTacToe, state: Boards) -> tuple[str, list[int]]:
        """The first idea that applies, and every move that follows it."""
        if not isinstance(game, TicTacToe):
            raise GameError(f"RulesPlayer plays only TicTacToe, not {type(game).__name__}.")
        require_a_turn(game, state)
        idea, cells = next(iter(ideas(game, state).items()))
        return idea, sorted(cells)

    def fresh(self, seed: int) -> "RulesPlayer":
        """A new player for one game of a match."""
        if self._seed is None:
            return self
        player = RulesPlayer(seed=self._seed)
        player._random = seeded_for_game(self._seed, seed)
        return player
