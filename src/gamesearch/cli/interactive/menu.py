"""The menus around a game: who plays, and whether to play again."""

from random import Random
from typing import Any

from gamesearch.cli import output
from gamesearch.cli.arguments import AnyGame
from gamesearch.cli.failures import INTERRUPTED
from gamesearch.cli.interactive import prompts
from gamesearch.cli.interactive.one_game import COMMANDS, InteractiveGame, how_to_move
from gamesearch.cli.results import player_name
from gamesearch.cli.searchers import has_limit
from gamesearch.coach.sampling import players_in_order
from gamesearch.games.tictactoe import TicTacToe
from gamesearch.players.basic import Player, RandomPlayer, SearchPlayer
from gamesearch.players.history import History
from gamesearch.players.rules import RulesPlayer
from gamesearch.players.searcher import Searcher
from gamesearch.runtime.time_control import Clock

_TITLES = {"TicTacToe": "Tic-tac-toe", "ConnectFour": "Connect Four", "MNK": "m,n,k-game"}


class Menu:
    """Asks who plays each side, and then plays games until the user has had enough."""

    def __init__(
        self,
        start: History[Any, Any],
        *,
        opponent: Searcher,
        adviser: Searcher,
        seed: int | None,
        coach: bool,
        clock: Clock | None,
    ) -> None:
        self._game, self._start, self._clock = start.game, start, clock
        self._opponent, self._adviser, self._coach = opponent, adviser, coach
        self._random = Random(seed)
        self._seats: dict[int, Player[Any, Any] | None] = {}
        self._others: str | None = None
        """The kind of player in each seat not yet filled; `None` to ask."""

    def run(self) -> int:
        code = 0
        try:
            self._choose_set_up()
            while self._play_once():
                pass
        except prompts.Quit:
            pass
        except KeyboardInterrupt:
            output.say()
            code = INTERRUPTED
        output.say("Goodbye!")
        return code

    def _choose_set_up(self) -> None:
        game = self._game
        perfect = type(game) is TicTacToe and not has_limit(self._opponent.options)
        first, second = player_name(game, 0), player_name(game, 1)
        both = f"{first}, then {second}" if len(first) == 1 else "each player"
        output.say(
            f"{_title(game)}\n\n"
            "  1. Human vs. human\n"
            "  2. Human vs. a random computer\n"
            f"  3. Human vs. the {'unbeatable' if perfect else 'smart'} computer\n"
            f"  4. Choose {both}: {_either(self._kinds())}\n"
        )
        set_ups = {"1": "user", "2": "random", "3": "smart", "4": None}
        self._others = prompts.choose(
            "Your choice (1-4, or q to quit):", set_ups, "Type 1, 2, 3 or 4."
        )
        players = players_in_order(game, self._start.state)
        if self._others is None:
            for player in sorted(players):
                self._seat(player)
        elif players:
            self._seats[players[0]] = None
        if None in self._seats.values():
            output.say(f"\n{how_to_move(game, self._start.state)}\n{COMMANDS}")

    def _play_once(self) -> bool:
        """Play a game, and say whether the user wants another."""
        dice = Random(self._random.getrandbits(32))
        current = InteractiveGame(
            self._start, self._seat, self._adviser, dice, self._coach, self._clock
        )
        current.play()
        answers = {"1": "yes", "2": "no", "yes": "yes", "no": "no", "undo": "undo"}
        while True:
            answer = prompts.choose("\nPlay again? (1) Yes  (2) No:", answers, "Type 1 or 2.")
            if answer != "undo":
                return answer == "yes"
            if current.undo():
                current.play()

    def _seat(self, player: int) -> Player[Any, Any] | None:
        if player not in self._seats:
            self._seats[player] = self._new_player(self._others or self._ask_kind(player))
        return self._seats[player]

    def _kinds(self) -> list[str]:
        return ["user", "random", "smart", *["rules"] * (type(self._game) is TicTacToe)]

    def _ask_kind(self, player: int) -> str:
        kinds = self._kinds()
        letters = ["u", "r", "s", "ru"][: len(kinds)]
        offer = _either(
            [f"({key}){kind[len(key) :]}" for key, kind in zip(letters, kinds, strict=True)]
        )
        prompt = f"Who plays {player_name(self._game, player)}? {offer}:"
        return prompts.choose(prompt, {kind: kind for kind in kinds}, f"Type {_either(kinds)}.")

    def _new_player(self, kind: str) -> Player[Any, Any] | None:
        seed = self._random.getrandbits(32)
        if kind == "smart":
            return SearchPlayer(self._opponent, seed=seed)
        if kind == "random":
            return RandomPlayer(seed=seed)
        return RulesPlayer(seed=seed) if kind == "rules" else None  # type: ignore[return-value]


def _title(game: AnyGame) -> str:
    name = type(game).__name__
    return _TITLES.get(name, name)


def _either(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"
