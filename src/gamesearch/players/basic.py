"""Players: anything that is called with a game and a state, and returns a move."""

from collections.abc import Callable, Iterable
from copy import copy
from random import Random
from typing import Any, TypeAlias

from gamesearch import options as checks
from gamesearch.algorithms.mcts import mcts
from gamesearch.algorithms.mcts.kept_tree import PlayersTree
from gamesearch.errors import GameError, IllegalMoveError, OptionError
from gamesearch.game import CHANCE, Game, Move, State, legal_moves, repetition_limit, require_game
from gamesearch.introspection.versions import signature_of
from gamesearch.players.history import History, Recollection
from gamesearch.players.searcher import Searcher, is_library_searcher
from gamesearch.players.ties import search_with_random_ties
from gamesearch.result import Result
from gamesearch.runtime.time_control import Clock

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
    With `mcts` it keeps the tree from move to move, unless it is given `tree=None`.

    In a game with `draw_by_repetition` it works out the history from the states that it is asked
    about, unless the call gives `history`. A call with a `clock` keeps within that time.
    """

    # Pickles from earlier releases lack these.
    _recollection: Recollection | None = None
    _tree: PlayersTree | None = None

    def __init__(
        self, searcher: Callable[..., object], *, seed: int | None = None, **options: Any
    ) -> None:
        if isinstance(searcher, Searcher):  # The command line makes its own.
            self._searcher = searcher
        else:
            self._searcher = Searcher(searcher, options)
            if is_library_searcher(self._searcher.function) and "history" in self._searcher.options:
                raise OptionError(
                    "A history changes with each move, so give it in the call: "
                    "player(game, state, history=...)"
                )
            self._searcher.check_values()
        if seed is None:
            seed = self._searcher.options.get("seed")
        self._seed = None if seed is None else checks.whole_number("seed", seed, 0)
        self._random = None if self._seed is None else Random(self._seed)
        self.last_result: Result[Any] | None = None
        """The result behind the latest move. Its stats include the work of finding equal moves."""

    def __call__(
        self,
        game: Game[State, Move],
        state: State,
        *,
        history: Iterable[State] | None = None,
        clock: Clock | None = None,
    ) -> Move:
        require_a_turn(game, state)
        if repetition_limit(game) and self._recollection is None:
            self._recollection = Recollection()
        recollection = self._recollection if repetition_limit(game) else None
        if history is None and recollection:
            past = recollection.leading_to(game, state)
        else:
            past = History(game, state, () if history is None else history)
        result = self.last_result = self._search(past, own_clock(self) if clock is None else clock)
        move: Move = result.line[0] if result.line else result.move  # type: ignore[assignment]
        if recollection:
            recollection.note(past, move)
        return move

    def _search(self, history: History[State, Move], clock: Clock | None) -> Result[Move]:
        searcher = self._searcher if clock is None else self._searcher.on_clock(clock)
        changes = searcher.history_option(history)
        if searcher.function is mcts and "tree" not in searcher.options:
            changes["tree"] = self._tree = PlayersTree() if self._tree is None else self._tree
        if self._random is not None:
            if not searcher.takes("seed"):
                return search_with_random_ties(searcher, history, clock, self._random)
            changes["seed"] = self._random.getrandbits(32)
        return searcher(history.game, history.state, **changes)

    def __repr__(self) -> str:
        seed = [] if self._seed is None else [f"seed={self._seed}"]
        arguments = [self._searcher.name, *self._searcher.shown_options(), *seed]
        return f"SearchPlayer({', '.join(arguments)})"

    def __str__(self) -> str:
        shown = ",".join(self._searcher.shown_options())
        return f"{self._searcher.name}:{shown}" if shown else self._searcher.name

    def fresh(self, seed: int) -> "SearchPlayer":
        """A new player for one game of a match. Its table or its tree is empty."""
        player = copy(self)
        player._searcher = self._searcher.fresh()
        player.last_result = player._recollection = player._tree = None
        if self._seed is not None or self._searcher.takes("seed"):
            player._random = seeded_for_game(self._seed, seed)
        return player


def move_of(
    player: Player[State, Move], history: History[State, Move], clock: Clock | None
) -> Move:
    """Ask any player for its move. Only a `SearchPlayer` is told the history and its clock."""
    told: dict[str, Any] = {}
    if isinstance(player, SearchPlayer) and (history.limit or clock):
        # A subclass may have a `__call__` that takes only the game and the state.
        named = signature_of(player.__call__).parameters.values()
        takes_any = any(each.kind is each.VAR_KEYWORD for each in named)
        known = {"history": history.earlier, "clock": clock}
        told = known if takes_any else {p.name: known[p.name] for p in named if p.name in known}
    return player(history.game, history.state, **told)


def own_clock(player: object) -> Clock | None:
    """The time control that a `SearchPlayer` was made with, if any."""
    searcher = getattr(player, "_searcher", None) if isinstance(player, SearchPlayer) else None
    clock = searcher.options.get("clock") if searcher else None
    return clock if isinstance(clock, Clock) else None


def seeded_for_game(own_seed: int | None, seed: int) -> Random:
    """A generator that depends on both a player's seed and a game's."""
    return Random(f"{own_seed} {seed}")


def require_a_turn(game: Game[State, Any], state: State) -> None:
    require_game(game)
    if game.outcome(state) is not None:
        raise IllegalMoveError("There is no move to play: the game is over.")
    if game.to_move(state) == CHANCE:
        raise GameError(f"Chance decides in the state {state!r}, so no player has a move to make.")
