"""Telling whose code a function, a class, a module or a file is."""

import collections
import json
import math
import os
import sys
import types

import numpy as np
import pytest

import gamesearch as gs
from gamesearch import adapters, games
from gamesearch.introspection.origin import (
    Origin,
    library_package_of,
    origin_of,
    origin_of_file,
    package_of,
)


class Mine(games.Nim):
    def method(self):
        pass


def made_by_exec(source):
    names = {}
    exec(source, names)
    return names["made"]


EXAMPLES = {
    Origin.USER: [
        Mine,
        Mine.method,
        sys.modules[__name__],
        types.ModuleType("in_no_file"),
        types.new_class("Made"),
        made_by_exec("class made: pass"),
        made_by_exec("def made(): pass"),
    ],
    Origin.BUNDLED: [games, games.Nim, Mine.play, adapters.EasyAI],
    Origin.LIBRARY: [gs, gs.Table, gs.Table.clear, gs.bits],
    Origin.PYTHON: [int, math, os, json.dumps, os.path.join, collections.Counter, np, np.matrix],
    Origin.INSTALLED: [pytest, pytest.approx, pytest.MonkeyPatch],
}


@pytest.mark.parametrize("origin", Origin)
def test_functions_classes_and_modules(origin):
    assert [each for each in EXAMPLES[origin] if origin_of(each) is not origin] == []


def test_files():
    library = os.path.dirname(gs.__file__)
    expected = {
        __file__: Origin.USER,
        os.path.join(f"{library}_games", "mine.py"): Origin.USER,
        os.path.join("home", "my-packages", "mine.py"): Origin.USER,
        games.__file__: Origin.BUNDLED,
        gs.__file__: Origin.LIBRARY,
        json.__file__: Origin.PYTHON,
        "<frozen os>": Origin.PYTHON,
        pytest.__file__: Origin.INSTALLED,
    }
    assert {path: origin_of_file(path) for path in expected} == expected


def test_a_class_typed_at_a_prompt_is_the_users(monkeypatch):
    prompt = types.ModuleType("__main__")
    prompt.__file__ = json.__file__
    monkeypatch.setitem(sys.modules, "__main__", prompt)
    exec("class Typed: pass", vars(prompt))
    assert origin_of(prompt.Typed) is Origin.USER


def test_packages():
    things = gs.solve, gs.alphabeta, Mine, len
    assert list(map(library_package_of, things)) == ["engine", "algorithms", None, None]
    assert list(map(package_of, (np.linalg, json.JSONDecoder))) == ["numpy", "json"]
