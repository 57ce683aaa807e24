"""Constant tables that later programs share with the first, so that new weights stay cheap."""

from typing import Any

from gamesearch.jit.watchlist import Watchlist, contents

_CONTAINERS = {list, tuple, dict, set, frozenset}
_LEAVES = {int, float, bool, str, bytes, type(None)}


class SharedTable:
    """A constant that is made of plain containers alone, with their addresses."""

    def __init__(self, containers: list[Any], words: dict[int, int]) -> None:
        self.words = {id(each): words[id(each)] for each in containers}
        self.objects = {words[id(each)]: each for each in containers}
        self.watchlist = Watchlist()
        for each in containers:
            if type(each) in (list, dict, set):
                self.watchlist.watch_contents(each)


def containers_in(root: object) -> list[Any]:
    """All the containers in `root`, with itself; or none if it holds more than plain values."""
    found = {id(root): root} if type(root) in _CONTAINERS else {}
    pending = list(found.values())
    while pending:
        for part in contents(pending.pop()):
            if type(part) in _CONTAINERS:
                if id(part) not in found:
                    pending.append(found.setdefault(id(part), part))
            elif type(part) not in _LEAVES or part != part:  # Each NaN is an object of its own.
                return []
    return list(found.values())
