"""A frozen form changes when its value does, and only then."""

from array import array
from collections import OrderedDict, deque
from copy import deepcopy
from random import Random

import numpy as np
import pytest

from gamesearch.introspection.attributes import attributes_of
from gamesearch.introspection.freezer import Freezer
from gamesearch.introspection.settings import SettingsFreezer
from gamesearch.introspection.snapshot import snapshot


class Box:
    def __init__(self, item):
        self.item = item


class Slotted:
    __slots__ = ("__private", "unset")

    def __init__(self, item):
        self.__private = item


class Labelled(list):
    def __init__(self, item):
        self.label = item


def cycle(item):
    made = [item]
    made.append(made)
    return made


FREEZERS = {
    "containers": lambda value: Freezer().freeze(value),
    "settings": lambda value: SettingsFreezer(None).freeze(value),
    "snapshot": lambda value: snapshot(value, 1000).form,
}
CONTAINERS = [
    lambda item: item,
    lambda item: (0, [item, float("nan")]),
    lambda item: {"key": item},
    lambda item: OrderedDict(key=item),
    lambda item: deque([item]),
    lambda item: np.array([None, item], object),
    cycle,
]
ITEMS = [list, bytearray, np.array, lambda numbers: array("i", numbers)]


def check(freeze, wrap, make):
    item = make([1, 2])
    value = wrap(item)
    before = freeze(value)
    assert freeze(deepcopy(value)) == before
    item[0] = 5
    assert freeze(value) != before
    item[0] = 1
    assert freeze(value) == before


@pytest.mark.parametrize("freezer", FREEZERS)
@pytest.mark.parametrize("wrap", CONTAINERS)
def test_a_change_inside_a_container_shows(freezer, wrap):
    for make in ITEMS:
        check(FREEZERS[freezer], wrap, make)


@pytest.mark.parametrize("freezer", ["settings", "snapshot"])
@pytest.mark.parametrize("wrap", [Box, Slotted, Labelled])
def test_a_change_inside_an_object_shows(freezer, wrap):
    check(FREEZERS[freezer], wrap, list)


def test_the_plain_freezer_lets_an_object_stand_for_itself():
    box = Box(1)
    before = Freezer().freeze([box])
    box.item = 2
    assert Freezer().freeze([box]) == before != Freezer().freeze([Box(2)])


def test_settings_do_not_depend_on_the_order_of_a_dict():
    freeze = FREEZERS["settings"]
    assert freeze({"a": 1, "b": [2]}) == freeze({"b": [2], "a": 1})


@pytest.mark.parametrize(
    ("value", "mutable", "plain"),
    [((1, (2.5, "x")), False, True), ((1, [2]), True, True), ((1, Box(2)), True, False)],
)
def test_a_snapshot_says_what_it_met(value, mutable, plain):
    taken = snapshot(value, 1000)
    assert (taken.mutable, taken.plain) == (mutable, plain)
    assert taken.form in {snapshot(deepcopy(value), 1000).form}


def test_there_is_no_snapshot_of_what_is_hidden_or_too_large():
    assert snapshot([Random()], 1000) is None
    assert snapshot([[0]] * 10, 10) is None
    assert snapshot([[0]] * 10, 11) is not None


def test_attributes_include_private_and_unset_slots():
    assert attributes_of(Slotted(1)) == {"_Slotted__private": 1, "unset": None}
