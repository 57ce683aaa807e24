"""Finding what code can reach."""

from types import ModuleType

import pytest

from gamesearch.introspection.crawler import Crawler

SOURCE = """
import functools

LIMIT, UNUSED, DEEP, MEMO = 3, 4, 5, {}

@functools.cache
def cached(): return DEEP
def helper(): return cached() + SETTINGS.size
def unreached(): return UNUSED

class Settings: pass
SETTINGS = Settings()
SETTINGS.size, SETTINGS.colour = 1, "red"

class Game:
    def moves(self):
        MEMO[0] = self.limit
    @property
    def limit(self): return LIMIT + helper()
    def render(self): return unreached() + SETTINGS.colour
"""


@pytest.fixture
def rules():
    module = ModuleType("rules")
    exec(SOURCE, vars(module))
    return module


def data_reached(rules, members, is_followed=lambda code: True):
    crawler = Crawler([rules.Game], members, is_followed)
    places = [place for place in crawler.places if isinstance(place.read(), int | str | dict)]
    return {place.label: crawler.is_written(place) for place in places}


def test_it_reaches_what_the_members_use_and_no_more(rules):
    assert data_reached(rules, ["moves"]) == {
        "LIMIT": False,
        "DEEP": False,
        "Settings.size": False,
        "MEMO": True,
    }
    assert data_reached(rules, ["render"]).keys() == {"UNUSED", "Settings.colour"}


def test_it_stops_at_a_function_that_is_not_followed(rules):
    reached = data_reached(rules, ["moves"], lambda code: code is not rules.helper)
    assert reached.keys() == {"LIMIT", "MEMO"}


def test_a_place_reads_the_present_value(rules):
    places = Crawler([rules.helper], [], lambda code: True).places
    rules.DEEP = 6
    assert [place.read() for place in places if place.label == "DEEP"] == [6]
