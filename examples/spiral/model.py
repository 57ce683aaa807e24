"""The game so far, and who plays what. It knows nothing of windows or threads."""

from gamesearch.games import Spiral

CROSS, CIRCLE = 0, 1


class Model:
    def __init__(self, game: Spiral) -> None:
        self.game = game
        self.human = CROSS
        self.automatic_reply = True
        self.new_game()

    def new_game(self) -> None:
        self.moves: list[int] = []
        self._states = [self.game.initial()]

    @property
    def state(self):
        return self._states[-1]

    @property
    def mover(self) -> int:
        return self.game.to_move(self.state)

    @property
    def is_over(self) -> bool:
        return self.game.outcome(self.state) is not None

    @property
    def winning_line(self) -> tuple[int, ...] | None:
        return self.game.winning_line(self.state)

    @property
    def wants_reply(self) -> bool:
        return self.automatic_reply and not self.is_over and self.mover != self.human

    @property
    def can_undo(self) -> bool:
        return self._turn_before() >= 0

    def owner(self, cell: int) -> int | None:
        return self.game.owner(self.state, cell)

    def can_play(self, cell: int) -> bool:
        return not self.is_over and self.owner(cell) is None

    def play(self, cell: int) -> None:
        self._states.append(self.game.play(self.state, cell))
        self.moves.append(cell)

    def undo(self) -> None:
        """Take back one move; or, as a reply would only be made again, the human's last turn."""
        if self.can_undo:
            turn = self._turn_before()
            del self.moves[turn:], self._states[turn + 1 :]

    def _turn_before(self) -> int:
        """How many moves an undo leaves."""
        turn = len(self.moves) - 1
        return turn - 1 if self.automatic_reply and turn % 2 != self.human else turn
