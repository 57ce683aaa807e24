"""Recognising, in another process, the game and the evaluator that a file was made for.

Source code would be the wrong test, since a comment changes it. A game is known by its name, its
options and what it does. Files depend on every detail here: a change needs a new format version.
"""

import hashlib
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from typing import Any

from gamesearch.errors import FormatError
from gamesearch.game import Game, legal_moves, require_game
from gamesearch.introspection.settings import settings_of
from gamesearch.introspection.versions import signature_of
from gamesearch.kernel.primitives import as_float
from gamesearch.kernel.rules import Evaluator
from gamesearch.storage import plain
from gamesearch.storage.file import Reader

_MOST_PLAYOUTS = 200
_ENOUGH_MOVES = 5000
_USUAL_PLIES = 300
# One playout goes on until it has tried this many moves, to see the end of a long, narrow game.
_LONG_PLAYOUT_MOVES = 15_000
_MOVES_OF_A_STATE = 16
_STATES_TO_EVALUATE = 300
_STATES_FOR_HINTS = 60
_LONGEST_OPTION = 40


class Sample:
    """A game's behaviour on playouts that depend on its keys, and not on the order of its moves."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self.game = game
        self._key: Callable[[Any], object] = getattr(game, "key", None) or (lambda state: state)
        self._seen = hashlib.sha256()
        self._states: dict[str, Any] = {}
        self._play_out(_LONG_PLAYOUT_MOVES)
        moves = playouts = 0
        while moves < _ENOUGH_MOVES and playouts < _MOST_PLAYOUTS:
            moves, playouts = moves + self._play_out(), playouts + 1
        self.digest = self._seen.hexdigest()[:32]
        self._states_to_evaluate = _spread(list(self._states.values()), _STATES_TO_EVALUATE)
        self._states.clear()

    def _play_out(self, least_moves: int = 0) -> int:
        """Note the moves along one line of play. Return how many there were."""
        game, state = self.game, self.game.initial()
        key = plain.text(self._key(state))
        self._seen.update(f"{key} {_rounded(game.outcome(state))}\n".encode())
        moves = plies = 0
        while plies < _USUAL_PLIES or moves < least_moves:
            children = self._after(state, legal_moves(game, state), self._random())
            if not children:
                break
            self._states.setdefault(key, state)
            moves, plies = moves + len(children), plies + 1
            endings = [f"{each} {_rounded(game.outcome(children[each]))}" for each in children]
            self._seen.update(f"{int(game.to_move(state))} {' '.join(endings)}\n".encode())
            key = list(children)[self._random() % len(children)]
            state = children[key]
        return moves

    def _random(self) -> int:
        """A number that depends only on the play so far, and so is the same in any process."""
        return int.from_bytes(self._seen.digest()[:4])

    def _after(self, state: object, moves: Iterable[object], offset: int = 0) -> dict[str, Any]:
        """The states that the moves lead to, by their keys and sorted by them.

        If the moves are plain data, and so can be sorted, only an evenly spaced few are played.
        """
        moves = list(moves)
        with suppress(plain.NotPlain):
            moves = _spread(sorted(moves, key=plain.text), _MOVES_OF_A_STATE, offset)
        children = (self.game.play(state, move) for move in moves)
        found = {plain.text(self._key(child)): child for child in children}
        return {key: found[key] for key in sorted(found)}

    def of_evaluator(self, evaluate: Evaluator[Any]) -> str:
        """A digest of the estimates for some of the states that were played through."""

        def estimate(state: object) -> str:
            try:
                return _rounded(evaluate(state))
            except Exception:  # It may have been written for a part of the game only.
                return "error"

        return _digest(" ".join(map(estimate, self._states_to_evaluate)))

    def of_hints(self) -> str:
        """A digest of the hints that can change a value found at a depth limit."""
        states, seen = _spread(self._states_to_evaluate, _STATES_FOR_HINTS), []
        for name in ("candidates", "noisy_moves"):
            if moves := getattr(self.game, name, None):
                seen += [f"{name} {' '.join(self._after(s, moves(s)))}" for s in states]
        if bounds := getattr(self.game, "bounds", None):
            seen += [" ".join(map(_rounded, bounds(state))) for state in states]
        return _digest("\n".join(seen))


def signature(game: object, sample: Sample, ignored: Container[str]) -> dict[str, Any]:
    """What a file's header says of a game. `ignored` names its counters and caches."""
    options = {name: text for name, text in _options(game).items() if name not in ignored}
    return {"name": type(game).__name__, "options": options, "play": sample.digest}


def recognise(file: Reader, game: Game[Any, Any], played: Game[Any, Any] | None = None) -> Sample:
    """Raise `FormatError` unless the file was made for `game`. `played` is sampled, if given."""
    require_game(game)
    with file.parsing("account of the game"):
        saved = file.header["game"]
        name, then, play = saved["name"], dict(saved["options"]), saved["play"]

    def refusal(cause: str) -> FormatError:
        return FormatError(f"{file.name} was made for another game: {cause}")

    if name != type(game).__name__:
        raise refusal(f"{name}, and this is {type(game).__name__}")
    # An option that only one of them has was added or dropped by an edit. Play will tell.
    now = _options(game)
    if changed := [option for option in now if option in then and then[option] != now[option]]:
        was, has = (", ".join(f"{o}={values[o]}" for o in changed) for values in (then, now))
        raise refusal(f"{name} of another size or setup ({was}), and this one has {has}")
    with suppress(plain.NotPlain):
        sample = Sample(played or game)
        if sample.digest == play:
            return sample
    raise refusal(f"this {name} plays differently, so its rules, its size or its `key` differ")


def _options(game: object) -> dict[str, str]:
    """As text, the plain values that the game keeps from its constructor, and its public ints."""
    settings = settings_of(game)
    parameters: Iterable[str] = ()
    with suppress(TypeError, ValueError):
        parameters = signature_of(type(game)).parameters
    values = {
        name: settings[kept]
        for name in parameters
        for kept in (f"_{name}", name)
        if kept in settings
    }
    values |= {n: v for n, v in settings.items() if isinstance(v, int) and not n.startswith("_")}
    values.pop("jit", None)
    options = {}
    for name, value in values.items():
        with suppress(plain.NotPlain, RecursionError):
            text = plain.text(_immutable(value))
            options[name] = text if len(text) <= _LONGEST_OPTION else f"#{_digest(text)}"
    return options


def _immutable(value: object) -> object:
    """An option in the types that `plain` can write. The file format fixes this form."""
    if isinstance(value, dict):
        return frozenset(map(_immutable, value.items()))
    if isinstance(value, list | tuple):
        return tuple(map(_immutable, value))
    return frozenset(value) if isinstance(value, set) else value


def _spread(items: list[Any], most: int, offset: int = 0) -> list[Any]:
    """Up to `most` of the items, evenly spaced."""
    step = max(1, -(-len(items) // most))
    return items[offset % step :: step]


def _rounded(number: object) -> str:
    """Twelve digits, since the last few of a float differ between machines."""
    return "-" if number is None else f"{as_float(number) + 0.0:.12g}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
