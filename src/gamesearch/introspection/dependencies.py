"""What rules read from outside their own object: methods, class attributes, helpers, globals."""

import sys
from collections.abc import Collection
from copy import copy
from itertools import compress, count
from operator import call, is_not
from types import FunctionType, ModuleType

import numpy as np

from gamesearch.introspection.bytecode import CLOSURE
from gamesearch.introspection.crawler import Crawler, scopes_of
from gamesearch.introspection.freezer import Freezer, equal, is_mutable, items_of
from gamesearch.introspection.origin import Origin, library_package_of, origin_of, package_of


class Dependencies:
    """The places that some functions, and the `members` of some classes, can be seen to read.

    A place that the same code writes to is a counter or a cache, and is left out.
    """

    def __init__(self, roots: Collection[object], members: Collection[str]) -> None:
        crawler = crawl_rules(roots, members)
        self.attributes = crawler.attributes
        self._places = [each for each in crawler.places if not crawler.is_written(each)]
        self._readers = [place.read for place in self._places]
        self._values = list(map(call, self._readers))
        # An object stands for itself in these, as its attributes are places of their own.
        self._frozen = list(map(Freezer().freeze, self._values))
        # A list or a dict of constants is many times quicker to compare with a shallow copy.
        values = list(enumerate(self._values))
        self._flat = {index: copy(value) for index, value in values if _is_flat(value)}
        self._nested = [i for i, value in values if is_mutable(value) and i not in self._flat]

    def changes(self, ignored: Collection[int] = ()) -> dict[int, str]:
        """The index and label of each place whose value is no longer what it was."""
        suspects = self._nested.copy()
        suspects += compress(count(), map(is_not, map(call, self._readers), self._values))
        for index, then in self._flat.items():
            if not equal(self._values[index], then):
                suspects.append(index)
        if not suspects:
            return {}
        freeze = Freezer().freeze
        return {
            index: self._places[index].label
            for index in suspects
            if index not in ignored
            and not equal(freeze(self._readers[index]()), self._frozen[index])
        }


def written_fields(roots: Collection[object], members: Collection[str], holder: object) -> set[str]:
    """The names of the counters and caches that the code keeps in `holder`."""
    scopes = [CLOSURE] if isinstance(holder, FunctionType) else scopes_of(type(holder))
    return {name for scope, name in crawl_rules(roots, members).written if scope in scopes}


def crawl_rules(roots: Collection[object], members: Collection[str]) -> Crawler:
    """Libraries are taken to stay as they are, except a package that the rules are part of."""
    lineages = (root.__mro__ if isinstance(root, type) else (root,) for root in roots)
    own_packages = {package_of(each) for lineage in lineages for each in lineage}

    def is_followed(code: FunctionType | ModuleType) -> bool:
        if isinstance(code, ModuleType):  # Any other module may hold settings, as `os` does.
            return not (code is sys or package_of(code) == np.__name__ or library_package_of(code))
        origin = origin_of(code)
        if origin is Origin.INSTALLED:
            return package_of(code) in own_packages
        return origin in (Origin.USER, Origin.BUNDLED)

    return Crawler(roots, members, is_followed)


def _is_flat(value: object) -> bool:
    return type(value) in (list, dict, set) and not any(map(is_mutable, items_of(value)))
