"""Whether a hint that a game inherits, or has from the game that it wraps, still applies."""

# The members that no rule is expected to call.
_NOT_HELPERS = frozenset(
    (
        *("initial", "key", "evaluate", "priority", "candidates", "bounds", "noisy_moves"),
        *("playout_weight", "ordering_depth", "render", "move_name", "parse", "jit"),
    )
)


def still_applies(game: object, hint: str, rests_on: tuple[str, ...]) -> bool:
    """Whether the members that the hint rests on are those that it was written for.

    They are not if a subclass overrides one of them, or any helper that they might call.
    """
    owner = getattr(getattr(game, hint), "__self__", game)
    if owner is not game and not isinstance(owner, type):  # A wrapper has passed it on.
        is_same = all(getattr(game, name, None) == getattr(owner, name, None) for name in rests_on)
        return is_same and still_applies(owner, hint, rests_on)
    changed: set[str] = set()
    for holder in (game, *type(game).__mro__):
        members = getattr(holder, "__dict__", ())
        if hint in members:
            return not any(name in rests_on or _is_helper(holder, name) for name in changed)
        changed.update(members)
    return False


def _is_helper(kind: object, name: str) -> bool:
    is_method = not name.startswith("__") and callable(getattr(kind, name, None))
    return is_method and name not in _NOT_HELPERS
