"""Deciding whether a game's `payoffs` and `playout_weight` are the members that searches know.

A game may have had something else under those names. It is told apart here, and nowhere else: by
its signature, and then by what it answers along a few seeded games.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from gamesearch.errors import GameError, GameWarning
from gamesearch.game import CHANCE, legal_moves, method_of, require_game
from gamesearch.introspection.origin import warn
from gamesearch.kernel.primitives import as_float, numbers_in
from gamesearch.kernel.rules import NO_EXTRAS, Extras
from gamesearch.runtime import purity
from gamesearch.runtime.payoffs import payoffs_fault
from gamesearch.score import MAX_PLY

_FIRST_GAMES = 8
_MOST_REMEMBERED = 8
_WANTED = "a method `payoffs(state)` that gives a number for each player once the game is over"

_trusted: OrderedDict[int, object] = OrderedDict()
"""By `id`, the games whose `payoffs` has passed all the first games."""


class UnusableMember(GameError):
    """A method has a member's name and arguments, but does not answer as that member must."""


def extras_of(
    game: Any, state: Any, evaluate: object, *, estimating: bool, weighted: bool
) -> Extras:
    """For a searcher that can do without them. It warns of a method that it has to leave out."""
    extras = NO_EXTRAS
    if method_of(game, "payoffs", 1):
        try:
            extras = with_payoffs(game, state, evaluate, estimating=estimating)
        except UnusableMember as reason:
            plan = "This search goes by `outcome` alone, with everyone against player 0."
            warn(f"{reason} {plan}", GameWarning)
    if weighted:
        try:
            if weight := playout_weight_of(game, state):
                extras = extras._replace(playout_weight=weight)
        except UnusableMember as reason:
            warn(f"{reason} This search's playouts are uniform.", GameWarning)
    return extras


def with_payoffs(game: Any, state: Any, evaluate: object, *, estimating: bool) -> Extras:
    """For a searcher that needs `payoffs`, and if `estimating` an estimate for each player."""
    require_game(game)
    payoffs, title = method_of(game, "payoffs", 1), type(game).__name__
    if payoffs is None:
        has = "has a `payoffs` that is not" if "payoffs" in dir(game) else "needs"
        raise GameError(
            f"For each player to play for themselves, {title} {has} {_WANTED}. "
            "`alphabeta` and `search` do without it, and set everyone against player 0."
        )
    state = _root(game, state)
    players = _count_players(game, payoffs, state)
    evaluator = (evaluate or getattr(game, "evaluate", None)) if estimating else None
    if not callable(evaluator):
        return Extras(payoffs, players=players)
    if game.outcome(state) is None and not numbers_in(estimates := evaluator(state)):
        raise UnusableMember(
            f"{title} has `payoffs`, so `evaluate` must give an estimate for each of the {players} "
            f"players, but it returned {estimates!r}. Give `evaluate=` a function that does."
        )
    return Extras(payoffs, evaluator, players=players)


def evaluates_all(game: Any, state: Any) -> bool:
    """Whether the game has `payoffs`, and its own `evaluate` gives a number for each player."""
    evaluate = getattr(game, "evaluate", None)
    if not (evaluate and method_of(game, "payoffs", 1)) or game.outcome(state) is not None:
        return False
    return bool(numbers_in(evaluate(state)))


def has_rival_opponents(game: Any) -> bool:
    """Whether the game has `payoffs` for three players or more."""
    with suppress(GameError):
        return with_payoffs(game, None, None, estimating=False).players > 2
    return False


def playout_weight_of(game: Any, state: Any) -> Callable[[Any, Any], float] | None:
    weight = method_of(game, "playout_weight", 2)
    if weight is None:
        return None
    for each, moves in random_game(game, _root(game, state), 0):
        if moves and game.to_move(each) != CHANCE:
            answer = _ask("playout_weight", weight, each, moves[0])
            if not isinstance(answer, float) and as_float(answer) != as_float(answer):
                raise UnusableMember(f"`playout_weight` returned {answer!r}, which is no number.")
            break
    return weight


def _root(game: Any, state: Any) -> Any:
    """The state to play from, once it is known that `play` will not spoil it."""
    require_game(game)
    state = game.initial() if state is None else state
    if purity.needs_watching(game, state):
        purity.try_first_moves(game, state)
    return state


def _count_players(game: Any, payoffs: Callable[[Any], object], root: object) -> int:
    """The count of payoffs at the end of a game. If no end is met, the players who moved."""
    players, last_player = 0, 1
    is_trusted = id(game) in _trusted
    for seed in range(_FIRST_GAMES):
        for state, moves in random_game(game, root, seed):
            if moves:
                last_player = max(last_player, game.to_move(state))
                continue
            answer = _ask("payoffs", payoffs, state)
            if fault := payoffs_fault(answer, game.outcome(state), players):
                raise UnusableMember(
                    f"`payoffs` returned {answer!r} for the state {state!r}. {fault}."
                )
            players = len(list(numbers_in(answer)))
            if last_player > 1 and last_player >= players:
                raise UnusableMember(
                    f"`payoffs` returned {answer!r} for the state {state!r}. It must have a number "
                    f"for each player, and `to_move` has named player {last_player}."
                )
        if is_trusted and players:
            return players
    _trusted[id(game)] = game
    if len(_trusted) > _MOST_REMEMBERED:
        _trusted.popitem(last=False)
    return players or int(last_player) + 1


def _ask(name: str, method: Callable[..., object], state: object, *more: object) -> object:
    try:
        return method(state, *more)
    except Exception as error:
        raise UnusableMember(f"`{name}` raised {error!r} for the state {state!r}.") from error


def random_game(game: Any, state: object, seed: int) -> Iterator[tuple[Any, list[Any]]]:
    """Each state with its moves. If the rules raise an error it ends: a search will report that."""
    choose = Random(seed).choice
    with suppress(Exception):
        for _ in range(MAX_PLY):
            yield state, (moves := legal_moves(game, state))
            if not moves:
                return
            state = game.play(state, choose(moves))
