"""A test module's small functions, compiled together and compared with Python."""

from functools import cached_property

from tests.support.compiled import Compiled, GaveUp
from tests.support.fuzzing.hurry import unoptimised

INPUTS = (0, 1, 2, 5)


class Cases:
    """Each function takes a small int."""

    def __init__(self):
        self.compiling, self.declining = [], []

    def compiles(self, function):
        self.compiling.append(function)
        return function

    def may_give_up(self, function):
        """It must not give another answer than Python's."""
        self.declining.append(function)
        return function

    @cached_property
    def _compiled(self):
        with unoptimised():
            return Compiled([*self.compiling, *self.declining])

    def __iter__(self):
        return iter([*self.compiling, *self.declining])

    def check(self, function):
        for number in INPUTS:
            try:
                self._compiled.check(function, number)
            except GaveUp:
                if function not in self.declining:
                    raise


def hidden(value):
    """The same value, which the translator no longer knows."""
    return [value].pop()


def name_of(function):
    return function.__name__
