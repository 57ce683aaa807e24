"""`contextlib.contextmanager`. The module's simple classes are translated from their source."""

from gamesearch.jit.objects.runtime import iteration, memory
from gamesearch.jit.objects.runtime.layout import Iterator, Value
from gamesearch.jit.objects.runtime.primitives import MISSING, GiveUp, enter

_NOT_ONCE = "the generator of a `contextmanager` does not yield exactly once"


class GeneratorContext:
    def __init__(self, generator: Value) -> None:
        self._generator = generator

    def __enter__(self) -> Value:
        generator: Iterator = self._generator
        item = iteration.advance(generator) if generator.position == 0 else MISSING
        if item is MISSING:
            raise GiveUp(_NOT_ONCE)
        return item

    def __exit__(self, kind: Value, error: Value, traceback: Value) -> bool:
        generator: Iterator = self._generator
        if generator.position <= 0 or isinstance(error, StopIteration):
            raise GiveUp(_NOT_ONCE)
        memory.writing(generator)
        if enter(generator.entry, generator, MISSING if kind is None else error) is not MISSING:
            raise GiveUp(_NOT_ONCE)
        return kind is not None
