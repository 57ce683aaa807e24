"""Telling whether a table is being used with the game and evaluator that filled it."""

from collections.abc import Iterable
from functools import cached_property
from operator import is_
from types import FunctionType, MethodType
from typing import Any

from gamesearch.errors import OptionError
from gamesearch.introspection.bytecode import names_in
from gamesearch.introspection.dependencies import Dependencies, crawl_rules, written_fields
from gamesearch.introspection.freezer import equal, is_mutable, marshalled
from gamesearch.introspection.settings import Settings, SettingsFreezer, kind_of, settings_of

# The members that a stored value rests on. The evaluator has a guard of its own.
_RULES = ("to_move", "moves", "play", "outcome", "key", "exact_key")
_HINTS = ("candidates", "bounds", "noisy_moves", "banked_score", "without_score")
_SEARCHED = (*_RULES, *_HINTS, "evaluate", "priority", "ordering_depth")
_PICKLED = ("subject", "ignored", "_role", "_settings")


class Guard:
    """Ties stored results to their subject: the game, or the evaluator, that they were found with.

    Another object will do if it runs the same code with equal settings, and the dependencies of
    that code are as they were. What that code writes, and whatever else changes during a search,
    is taken for a counter or a cache, and is no part of the rules.
    """

    def __init__(self, role: str, subject: object) -> None:
        """`role` is "game" or "evaluator"."""
        self.subject: Any = subject
        self.ignored = {"jit"}
        """The names of the settings that are no part of the rules."""
        self._role = role
        self._kind = kind_of(subject)
        settings, freezer = settings_of(subject), SettingsFreezer(subject)
        self._settings = {name: freezer.freeze(value) for name, value in settings.items()}
        self._note_constants({n: value for n, value in settings.items() if _is_constant(value)})
        freezer.note_code(subject)
        self._code = list(freezer.code.values())
        self._dependencies = Dependencies(self._code, _RULES + _HINTS if role == "game" else ())
        self._ignored_places: set[int] = set()

    @cached_property
    def _unread(self) -> set[str]:
        """The settings that no rule reads. A dataclass's `__eq__` reads all, but is no rule."""
        reached = crawl_rules(self._code, _RULES + _HINTS).objects
        equality = type(self.subject).__eq__
        read = {*_RULES, *_HINTS}
        for each in (*self._code, *reached):
            if isinstance(each, FunctionType) and each is not equality:
                read |= names_in(each.__code__, each.__code__.co_qualname).attributes
        return self._settings.keys() - (read & self._dependencies.attributes)

    def __getstate__(self) -> dict[str, Any]:
        """Dependencies belong to one process, so a copy finds its own."""
        return {name: vars(self)[name] for name in _PICKLED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Guard.__init__(self, state["_role"], state["subject"])
        vars(self).update(state)
        self._note_constants({})

    def require_same(self, subject: object) -> None:
        """Before a search: raise `OptionError` unless `subject` is the guard's, or equal to it."""
        if kind_of(subject) != self._kind:
            difference = f"it was filled by {_name(self.subject)}, and this is {_name(subject)}"
        elif changed := self._changes(subject):
            difference = f"this {_name(subject)} differs in {changed}"
        else:
            self.subject = subject
            return
        raise OptionError(
            f"This table belongs to another {self._role}: {difference}. "
            "Use a new Table, or call table.clear()."
        )

    def search_ended(self) -> None:
        """Ignore from now on whatever changed during the search."""
        self._ignore_changes(self.subject, self.ignored)

    def require_unchanged(self) -> None:
        """Before saving: a file must not pass for the work of what the subject has become."""
        if changed := self._changes(self.subject):
            raise OptionError(
                f"The {self._role} has changed since these results were found, in "
                f"{changed}. Change it back to save them."
            )

    def is_same(self, subject: object) -> bool:
        return kind_of(subject) == self._kind and not self._changes(subject)

    def require_same_rules(self, game: object) -> None:
        """Before a search with a tablebase. Settings that no rule reads may differ."""
        if kind_of(game) != self._kind:
            difference = f"it was made for {_name(self.subject)}, and this is {_name(game)}"
        elif changed := self._changes(game, self._unread):
            difference = f"this {_name(game)} differs in {changed}"
        else:
            return
        raise OptionError(
            f"This tablebase belongs to another game: {difference}. Call `tabulate` for this game."
        )

    def changes_to_rules(self) -> str:
        """Before a look-up: the names of what has changed, less settings that no rule reads."""
        return self._changes(self.subject, self._unread)

    def look_up_ended(self, game: object = None) -> None:
        """Ignore from now on whatever the rules, or those of an equal `game`, have just changed."""
        self._ignore_changes(self.subject if game is None else game, self.ignored | self._unread)

    def _note_constants(self, constants: Settings) -> None:
        """A constant that is still the same object need not be frozen again to be compared."""
        self._constants = constants
        self._variables = self._settings.keys() - constants.keys()

    def _ignore_changes(self, subject: object, skipped: set[str]) -> None:
        self.ignored |= self._changed_settings(subject, skipped)
        self._ignored_places.update(self._dependencies.changes(self._ignored_places))

    def _changes(self, subject: object, skipped: Iterable[str] = ()) -> str:
        """The names of the settings and dependencies that have changed, for a message."""
        settings = self._changed_settings(subject, self.ignored.union(skipped))
        places = self._dependencies.changes(self._ignored_places)
        if settings:  # Another search, with another table, may have filled a cache.
            holder = subject.__self__ if isinstance(subject, MethodType) else subject
            self.ignored |= written_fields(self._code, _SEARCHED, holder)
        elif not places:
            return ""
        return ", ".join(sorted({*(settings - self.ignored), *places.values()}))

    def _changed_settings(self, subject: object, skipped: set[str]) -> set[str]:
        now, then, constants = settings_of(subject), self._settings, self._constants
        if now.keys() == then.keys() and all(map(is_, map(now.get, constants), constants.values())):
            names = self._variables - skipped
        else:
            names = (now.keys() | then.keys()) - skipped
            names -= {name for name, value in constants.items() if now.get(name) is value}
        return self._differing(subject, now, names) if names else names

    def _differing(self, subject: object, now: Settings, names: set[str]) -> set[str]:
        """Those of the named settings whose values are not what was frozen."""
        freeze, then = SettingsFreezer(subject).freeze, self._settings
        return {name for name in names if not equal(freeze(now.get(name)), then.get(name))}


def _name(subject: object) -> str:
    return str(getattr(subject, "__qualname__", type(subject).__name__))


def _is_constant(value: object) -> bool:
    """Whether it is plain data that nothing can change."""
    is_scalar = isinstance(value, int | float | str | bytes | range)
    return is_scalar or (not is_mutable(value) and marshalled(value) is not None)
