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
from gamesearch.cli.results import ending, loss_on_time, player_name, say_ratings
from gamesearch.coach.explain import compare_with_best
from gamesearch.coach.rating import rate_each_move
from gamesearch.errors import GameError, IllegalMoveError
from gamesearch.game import CHANCE, find_move, legal_moves, move_name, render
from gamesearch.games.cells import CellsAndLines, read_cell
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.matches.clocks import RunningClock, started, thinking_time, timed_move
from gamesearch.players.basic import Player
from gamesearch.players.history import History
from gamesearch.players.searcher import Searcher
from gamesearch.result import Result
from gamesearch.runtime.time_control import Clock
from gamesearch.tracing.wording import counted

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
        self,
        start: History[Any, Any],
        seats: Seats,
        adviser: Searcher,
        dice: Random,
        coach: bool,
        control: Clock | None,
    ) -> None:
        self._game, self._history, self._seats = start.game, start, seats
        self._adviser, self._dice, self._coach = adviser, dice, coach
        self._control = control
        self._clocks: dict[int, RunningClock | None] = {}
        """For each player who has used any time; `None` once the flag has fallen."""
        self._turns: list[tuple[History[Any, Any], dict[int, RunningClock | None]]] = []
        """How things stood each time that a person was to move, for `undo`."""
        self._ratings: tuple[History[Any, Any], list[Result[Any]]] | None = None

    @property
    def _state(self) -> Any:
        return self._history.state

    @property
    def _flag_has_fallen(self) -> bool:
        return None in self._clocks.values()

    def play(self) -> None:
        """Go on until the game is over."""
        game = self._game
        while not (self._history.is_over or self._flag_has_fallen):
            player = game.to_move(self._state)
            if player == CHANCE:
                self._roll()
            elif (computer := self._seats(player)) is None:
                self._show_board()
                self._take_turn(player)
            else:
                self._let_move(computer, player)
        if self._flag_has_fallen:
            output.say(loss_on_time(game, game.to_move(self._state)))
        else:
            self._show_board()
            output.say(ending(game, self._state))

    def undo(self) -> bool:
        """Go back to the state in which a person last moved, and say whether there was one."""
        if not self._turns:
            output.say("There is nothing to take back.")
            return False
        self._history, self._clocks = self._turns.pop()
        output.say("Taken back.")
        return True

    def _let_move(self, computer: Player[Any, Any], player: int) -> None:
        if self._turns or self._computers_only():
            self._show_board()
        else:
            output.say()
        name = player_name(self._game, player)
        with Progress(f"{name} is thinking"):
            move, seconds = timed_move(computer, self._history, self._clock(player))
        self._charge(player, seconds)
        if not self._flag_has_fallen:
            self._announce(f"The computer ({name}{self._time_left(player)}) plays", move)

    def _clock(self, player: int) -> RunningClock | None:
        return self._clocks.get(player, started(self._control))

    def _charge(self, player: int, seconds: float) -> None:
        if clock := self._clock(player):
            self._clocks = self._clocks | {player: clock.after_move(seconds)}

    def _time_left(self, player: int, spent: float = 0) -> str:
        clock = self._clock(player)
        return f", {_on_the_dial(clock.now, spent)}" if clock else ""

    def _computers_only(self) -> bool:
        return self._seats(0) is not None and self._seats(1) is not None

    def _show_board(self) -> None:
        output.say()
        output.say_board(render(self._game, self._state))
        output.say()

    def _announce(self, words: str, move: Any) -> None:
        output.say(f"{words} {move_name(self._game, self._state, move)}.")
        self._history = self._history.after(move)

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
        spent = 0.0  # The clock runs only at the prompt, and not while the adviser thinks.
        while True:
            who, asked = player_name(game, player) + self._time_left(player, spent), thinking_time()
            answer = prompts.ask(f"{who}, your move{offer}:", names)
            spent += thinking_time() - asked
            if (clock := self._clock(player)) and clock.after_move(spent) is None:
                self._turns.append((self._history, self._clocks))
                self._charge(player, spent)
                return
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
                self._charge(player, spent)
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
        self._turns.append((self._history, self._clocks))
        self._history = self._history.after(move)
        return True

    def _review(self, move: Any) -> None:
        explanation = compare_with_best(self._game, self._state, move, self._rate())
        if explanation.played is not explanation.best:
            output.say("Coach: " + str(explanation).replace("\n", "\n       "))

    def _rate(self) -> list[Result[Any]]:
        """A hint and the coach's verdict rest on the same search, so they never disagree."""
        adviser, history = self._adviser, self._history
        if self._ratings is None or self._ratings[0] is not history:
            with Progress("weighing the moves"):
                told = adviser.history_option(history)
                self._ratings = history, rate_each_move(adviser, self._game, self._state, **told)
        return self._ratings[1]


def _on_the_dial(clock: Clock, spent: float) -> str:
    """Such as "4:07.5 left"."""
    minutes, tenths = divmod(int(10 * (clock.remaining - spent)), 600)
    moves = f" for {counted(clock.moves_to_go, 'move')}" if clock.moves_to_go else ""
    return f"{minutes}:{tenths / 10:04.1f} left{moves}"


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
