"""One game at the keyboard, from its first move to its result."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from gamesearch.adapters import Chess
from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.interactive import prompts
from gamesearch.cli.progress import Progress
from gamesearch.cli.results import ending, player_name, say_ratings
from gamesearch.coach.explain import compare_with_best
from gamesearch.coach.rating import rate_each_move
from gamesearch.errors import GameError, IllegalMoveError
from gamesearch.game import CHANCE, find_move, legal_moves, move_name, render
from gamesearch.games.cells import CellsAndLines, read_cell
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.players.basic import Player
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result

Seats = Callable[[int], Player[Any, Any] | None]
"""Who plays for a player's number: a computer, or `None` for a person."""

COMMANDS = "Also: hint, undo, moves, help, q to quit."
_HELP = """\
  hint   what each move is worth
  undo   take back your last turn
  moves  list the legal moves
  q      quit"""


class InteractiveGame:
    """Takes moves from people, computers and dice in turn. `adviser` gives hints and coaches."""

    def __init__(
        self, game: AnyGame, state: Any, seats: Seats, adviser: Searcher, dice: Random, coach: bool
    ) -> None:
        self._game, self._state, self._seats = game, state, seats
        self._adviser, self._dice, self._coach = adviser, dice, coach
        self._turns: list[Any] = []
        """The states in which a person has moved, for `undo`."""
        self._ratings: tuple[Any, list[Result[Any]]] | None = None

    def play(self) -> None:
        """Go on until the game is over."""
        game = self._game
        while game.outcome(self._state) is None:
            player = game.to_move(self._state)
            if player == CHANCE:
                self._roll()
            elif (computer := self._seats(player)) is None:
                self._show_board()
                self._take_turn(player)
            else:
                if self._turns or self._computers_only():
                    self._show_board()
                else:
                    output.say()
                with Progress(f"{player_name(game, player)} is thinking"):
                    move = computer(game, self._state)
                self._announce(f"The computer ({player_name(game, player)}) plays", move)
        self._show_board()
        output.say(ending(game, self._state))

    def undo(self) -> bool:
        """Go back to the state in which a person last moved, and say whether there was one."""
        if not self._turns:
            output.say("There is nothing to take back.")
            return False
        self._state = self._turns.pop()
        output.say("Taken back.")
        return True

    def _computers_only(self) -> bool:
        return self._seats(0) is not None and self._seats(1) is not None

    def _show_board(self) -> None:
        output.say()
        output.say_board(render(self._game, self._state))
        output.say()

    def _announce(self, words: str, move: Any) -> None:
        output.say(f"{words} {move_name(self._game, self._state, move)}.")
        self._state = self._game.play(self._state, move)

    def _roll(self) -> None:
        chances = getattr(self._game, "chances", None)
        if chances is None:
            raise GameError("`to_move` gives CHANCE, but the game has no `chances` searcher.")
        moves, weights = zip(*chances(self._state), strict=True)
        self._announce("Chance gives", self._dice.choices(moves, weights)[0])

    def _take_turn(self, player: int) -> None:
        """Ask until the person has moved, or has taken a turn back."""
        game, state = self._game, self._state
        names = [move_name(game, state, move) for move in legal_moves(game, state)]
        short_list = len(", ".join(names)) <= 40 and not isinstance(game, TicTacToe)
        offer = f" ({', '.join(names)})" if short_list else ""
        while True:
            answer = prompts.ask(f"{player_name(game, player)}, your move{offer}:", names)
            command = None if answer in names else answer.lower()
            if command == "undo":
                if self.undo():
                    return
            elif command == "hint":
                say_ratings(game, state, self._rate())
            elif command in ("help", "?"):
                output.say(f"Type a move, such as {names[0]}, or:\n{_HELP}")
            elif command in ("moves", ""):
                output.say(f"The legal moves are {', '.join(names)}.")
            elif self._try_move(answer):
                return

    def _try_move(self, answer: str) -> bool:
        game, state = self._game, self._state
        try:
            move = _read_move(game, state, answer)
        except IllegalMoveError as error:
            output.say(f"{str(error)[0].upper()}{str(error)[1:]}.")
            return False
        if self._coach and len(legal_moves(game, state)) > 1:
            self._review(move)
        self._turns.append(state)
        self._state = game.play(state, move)
        return True

    def _review(self, move: Any) -> None:
        explanation = compare_with_best(self._game, self._state, move, self._rate())
        if explanation.played.value != explanation.best.value:
            output.say("Coach: " + str(explanation).replace("\n", "\n       "))

    def _rate(self) -> list[Result[Any]]:
        """A hint and the coach's verdict rest on the same search, so they never disagree."""
        if self._ratings is None or self._ratings[0] is not self._state:
            with Progress("weighing the moves"):
                self._ratings = self._state, rate_each_move(self._adviser, self._game, self._state)
        return self._ratings[1]


def _read_move(game: AnyGame, state: Any, answer: str) -> Any:
    """The move that `answer` names, or else the only move that it names in a looser spelling."""
    if isinstance(game, CellsAndLines):
        return read_cell(game, state, answer)
    try:
        return find_move(game, state, answer)
    except IllegalMoveError:
        meant = [
            move
            for move in legal_moves(game, state)
            if _bare(answer) == _bare(move_name(game, state, move))
            or (isinstance(game, Chess) and _bare(answer) == move.uci())
        ]
        if len(meant) != 1 or not _bare(answer):
            raise
        return meant[0]


def _bare(name: str) -> str:
    """A name without its punctuation: a2-a3 is a2a3, Nf3+ is nf3, and (0, 1) is 0 1."""
    name = re.sub(r"(?<=\d)[-x](?=[a-z]\d)|(?<=\w)[+#*!?]+$", "", name.lower())
    return " ".join(re.sub(r"[][(),']", " ", name).split())


def how_to_move(game: AnyGame, state: Any) -> str:
    if isinstance(game, TicTacToe):
        return "Type 1-9 or a-i, as in the key beside the board."
    moves = [] if game.to_move(state) == CHANCE else legal_moves(game, state)
    return f"Type a move, such as {move_name(game, state, moves[0])}." if moves else "Type a move."
