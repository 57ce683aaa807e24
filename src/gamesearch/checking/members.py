"""Checks on a game's members by name, before any of them is called."""

import inspect
from difflib import SequenceMatcher
from types import CodeType

from gamesearch.errors import GameError
from gamesearch.game import REQUIRED_METHODS, Game, accepts, require_game
from gamesearch.introspection.bytecode import names_in
from gamesearch.introspection.origin import package_of

ARGUMENTS = {
    "initial": (),
    "to_move": ("state",),
    "moves": ("state",),
    "play": ("state", "move"),
    "outcome": ("state",),
    "evaluate": ("state",),
    "key": ("state",),
    "exact_key": ("state",),
    "priority": ("state", "move"),
    "candidates": ("state",),
    "bounds": ("state",),
    "noisy_moves": ("state",),
    "chances": ("state",),
    "render": ("state",),
    "move_name": ("state", "move"),
    "parse": ("text",),
}
# What other libraries and the books call the required methods.
_OTHER_NAMES = {
    "initial": ("initial_state", "new_initial_state", "start", "start_state"),
    "to_move": ("current_player", "player", "turn", "whose_turn"),
    "moves": ("actions", "legal_actions", "legal_moves", "possible_moves", "get_moves"),
    "play": ("apply", "apply_action", "make_move", "next_state", "result"),
    "outcome": ("utility", "payoff", "winner", "is_over", "is_terminal"),
}
_ADAPTERS = {
    "Board": ("chess", "Chess"),
    "Game": ("pyspiel", "OpenSpiel"),
    "TwoPlayerGame": ("easyAI", "EasyAI"),
}
_ALIKE = 0.77


def check_members(game: object) -> None:
    """Raise `GameError` for a method that is missing, misspelt, or takes the wrong arguments."""
    require_methods(game)
    title = type(game).__name__
    for name, arguments in ARGUMENTS.items():
        member = getattr(game, name, None)
        call = f"{name}({', '.join(arguments)})"
        # A misspelt `chances` is reported when chance has a turn, as only then is it needed.
        if name != "chances" and (wrong := misspelling(game, name)):
            raise GameError(
                f"{title} has `{wrong}`, which no search will call: is it `{name}` misspelt? "
                f"Rename it to `{name}`, or to `_{wrong}` if it is something else."
            )
        if member is None:
            continue
        if _definer(game, name) is Game:
            raise GameError(f"{title} inherits only the protocol's empty `{call}`. Write one.")
        if not callable(member):
            raise GameError(
                f"{title}.{name} is {member!r}, but searches take that name for the method "
                f"`{call}`. Give the attribute another name."
            )
        if not accepts(member, len(arguments)):
            raise GameError(
                f"{title}.{name} takes the wrong arguments. It is called as `game.{call}`, so "
                f"write `def {name}({', '.join(('self', *arguments))})`."
            )
    for name in dir(game):
        if name != "jit" and name.casefold() == "jit" and not hasattr(game, "jit"):
            raise GameError(f"{title} has `{name}`, which has no effect. Rename it to `jit`.")


def misspelling(game: object, name: str) -> str | None:
    """A method that is nearly called `name`, takes its arguments, and that no other one uses.

    If the game has `name` too, only a method that seems meant to override it counts.
    """
    real = _definer(game, name) if getattr(game, name, None) else object
    for other in dir(game):
        if other in ARGUMENTS or not _looks_like(other, name) or other in _names_used(game):
            continue
        if real is not object and real not in _definer(game, other).__mro__[1:]:
            continue
        member = inspect.getattr_static(game, other, None)
        is_method = callable(member) or isinstance(member, classmethod)
        if is_method and accepts(getattr(game, other), len(ARGUMENTS[name])):
            return other
    return None


def require_methods(game: object) -> None:
    """`require_game`, with advice on the likely cause added to its error."""
    try:
        require_game(game)
    except GameError as error:
        raise GameError(" ".join([str(error), *_advice(game)])) from None


def _definer(game: object, name: str) -> type:
    """The class that the game has `name` from."""
    return next((kind for kind in type(game).__mro__ if name in vars(kind)), type(game))


def _advice(game: object) -> list[str]:
    """Guesses at why an object is not a game, as sentences to add to the error."""
    if isinstance(game, list | dict):
        return ["Wrap it in gamesearch.games.Tree."]
    for kind in type(game).__mro__:
        package, adapter = _ADAPTERS.get(kind.__name__, ("", ""))
        if package_of(kind) == package:
            return [f"Wrap it in gamesearch.adapters.{adapter}."]
    advice = []
    for name in REQUIRED_METHODS:
        if hasattr(game, name):
            if not callable(getattr(game, name)):
                advice.append(f"Make `{name}` a method.")
            continue
        others = [other for other in dir(game) if other not in ARGUMENTS]
        meant = [other for other in others if other in _OTHER_NAMES[name]]
        meant += [other for other in others if _looks_like(other, name)]
        if meant:
            advice.append(f"Is `{meant[0]}` meant to be `{name}`?")
    return advice


def _looks_like(other: str, name: str) -> bool:
    if other.startswith(("_", f"{name}_")):  # Such as `evaluate_slowly`, kept for `evaluate=`.
        return False
    other, name = other.casefold().replace("_", ""), name.replace("_", "")
    if other[0] != name[0]:
        return False
    return sorted(other) == sorted(name) or SequenceMatcher(None, other, name).ratio() >= _ALIKE


def _names_used(game: object) -> set[str]:
    """Every attribute and global that the game's methods mention."""
    members = [member for kind in type(game).__mro__ for member in vars(kind).values()]
    functions = [getattr(member, "fget", member) for member in members]
    codes = [getattr(inspect.unwrap(function), "__code__", None) for function in functions]
    found = [names_in(code, code.co_qualname) for code in codes if isinstance(code, CodeType)]
    return {name for each in found for name in each.globals | each.attributes}
