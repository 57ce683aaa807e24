"""Finding a function's source, and noticing when what was compiled has changed."""

import abc
import doctest
import enum
import runpy
import subprocess
import sys
from functools import singledispatch
from types import MappingProxyType

import pytest

from gamesearch.jit.objects.library.entries import ask_function
from gamesearch.jit.objects.program import Program, Translation
from gamesearch.jit.objects.translation.source import definition_of
from tests.support.cases import hidden
from tests.support.compiled import Compiled, GaveUp
from tests.support.fuzzing.hurry import unoptimised


def asserting(n):
    assert n > 0, "positive"
    return n


def test_assert_and_lambdas_on_one_line():
    functions = [asserting, lambda n: n + 1, lambda n: n - 1, (lambda k: lambda n: n * k)(3)]
    with unoptimised():
        compiled = Compiled(functions)
    for function in functions:
        for number in (0, 2):
            compiled.check(function, number)


def test_under_doctest():
    text = ">>> def double(n): return 2 * n\n>>> definition_of(double)[0].name\n'double'"
    test = doctest.DocTestParser().get_doctest(text, {"definition_of": definition_of}, "a", "", 0)
    assert tuple(doctest.DocTestRunner(verbose=False).run(test)) == (0, 2)


def test_on_the_command_line():
    text = (
        f"from {definition_of.__module__} import definition_of\n"
        "def double(n): return 2 * n\n"
        "print(definition_of(double)[0].name)"
    )
    assert subprocess.check_output([sys.executable, "-c", text], text=True).strip() == "double"


def test_a_file_that_was_edited_is_not_used(tmp_path):
    path = tmp_path / "rules.py"
    path.write_text("def double(n): return 2 * n\n")
    double = runpy.run_path(str(path))["double"]
    path.write_text("def double(n): return 3 * n\n")
    assert definition_of(double) is None


CHANGES = {
    "default": lambda it: it["scaled"].__kwdefaults__.update(by=3),
    "member": lambda it: setattr(it["Kind"].PAWN, "worth", 2),
    "proxy": lambda it: it["table"].update(a=2),
    "registry": lambda it: it["weight"].register(str, len),
    "abc": lambda it: it["Piece"].register(int),
    "class": lambda it: setattr(it["Piece"], "size", 2),
    "mark": lambda it: setattr(it["scaled"], "rank", 2),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_what_was_folded_in_is_seen(change):
    class Kind(enum.Enum):
        PAWN = 1

    class Piece(metaclass=abc.ABCMeta):  # noqa: B024
        size = 1

    def scaled(n, *, by=2):
        return n * by

    table, weight = {"a": 1}, singledispatch(lambda thing: 0)
    proxy, Kind.PAWN.worth, scaled.rank = MappingProxyType(table), 1, 1

    def rule(n):
        of_classes = hidden(Kind.PAWN).worth, isinstance(n, Piece), Piece.size
        return scaled(n), hidden(scaled).rank, proxy["a"], weight(n), of_classes

    with unoptimised():
        program = Program(Translation("a test", {"rule": (ask_function, rule)}, ()))
    assert program.is_current()
    CHANGES[change](locals())
    assert not program.is_current()


class Counted:
    made = 0

    def __init__(self, n):
        type(self).made += n


def counting(n):
    return Counted(n)


def test_a_change_to_a_class_is_refused():
    with unoptimised(), pytest.raises(GaveUp, match="changes a field"):
        Compiled([counting])(counting, 1)
