"""From LLVM IR to machine code in this process, by way of the cache."""

import hashlib
import logging
from collections.abc import Callable, Container, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import FunctionType

import llvmlite.binding as llvm

from gamesearch.errors import CompileError
from gamesearch.jit import cache as disk
from gamesearch.jit.machine_code import ObjectCode, new_engine
from gamesearch.jit.objects import optimiser
from gamesearch.jit.objects.translation.routines import package_of
from gamesearch.jit.objects.translation.world import ClosedWorld, modules_of

# Nothing is inlined across the halves, so these are the modules that the quick paths seldom call.
_SECOND_HALF = tuple(
    f"runtime.{name}"
    for name in (
        "calls",
        "copying",
        "formatting",
        "ints",
        "memory",
        "sorting",
        "stores",
        "text",
        "word_sort",
    )
)


class Linked:
    """ThreadState code, which stays in memory for as long as this does."""

    def __init__(self, codes: Sequence[ObjectCode], shared: Container[str] = ()) -> None:
        """`shared` are the symbols by which the pieces of code call one another."""
        self._engine = new_engine()
        for code in codes:
            for name in code.imports:
                if name not in shared and not llvm.address_of_symbol(name):
                    raise CompileError(f"The compiled rules need {name}, which this system lacks.")
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
        self._engine.finalize_object()

    def address_of(self, name: str) -> int:
        address: int = self._engine.get_global_value_address(name)
        return address


_units: dict[str, Linked] = {}
"""The code that all games share, once it is loaded."""


class ProgramIR:
    """A program's IR. It names its code, so whatever was folded into it is part of that name."""

    def __init__(self, world: ClosedWorld, subject: str) -> None:
        self._units, self._subject, self._text = world.units, subject, str(world.module)
        self.name = disk.name_for(hashlib.sha256(self._text.encode()).hexdigest())

    def is_compiled(self) -> bool:
        return disk.read(self.name) is not None

    def link(self) -> Linked:
        units = [unit for unit in sorted(self._units, reverse=True) if unit not in _units]
        with ThreadPoolExecutor(thread_name_prefix="gamesearch compiler") as pool:
            shared = [[_start_piece(pool, unit, each) for each in _pieces(unit)] for unit in units]
            own = _start(pool, self.name, f"the rules of {self._subject}.", lambda: self._text)
            for unit, pieces in zip(units, shared, strict=True):
                _publish(unit, [wait() for wait in pieces])
            return Linked([own()])


def _start(
    pool: Executor, name: str, title: str, write: Callable[[], str], vectorise: bool = False
) -> Callable[[], ObjectCode]:
    """Begin to compile what is not in the cache. The function that it returns waits for that."""
    if code := disk.load(name):
        return lambda: code
    logging.getLogger("gamesearch").info("Compiling %s", title)

    def build(text: str) -> ObjectCode:
        disk.store(name, made := optimiser.compiled(text, vectorise))
        return made

    return pool.submit(build, write()).result


def _pieces(unit: str) -> list[list[FunctionType]]:
    """The runtime is compiled in two halves, side by side."""
    halves: dict[bool, list[FunctionType]] = {}
    for function in _functions_of(unit):
        halves.setdefault(function.__module__.endswith(_SECOND_HALF), []).append(function)
    return list(halves.values())


def _start_piece(
    pool: Executor, unit: str, functions: list[FunctionType]
) -> Callable[[], ObjectCode]:
    def write() -> str:
        world = ClosedWorld(unit, own=functions)
        for function in functions:
            world.routine(function)
        world.close()
        return str(world.module)

    name = disk.name_for(functions[0].__module__, _digest_of_sources())
    title = f"code that all games share ({unit}). This takes a few seconds, the first time only."
    return _start(pool, name, title, write, unit == "arrays")


def _publish(unit: str, codes: list[ObjectCode]) -> None:
    symbols = set(map(ClosedWorld.shared_symbol, _functions_of(unit)))
    linked = Linked(codes, symbols)
    for symbol in symbols:
        llvm.add_symbol(symbol, linked.address_of(symbol))
    _units[unit] = linked


def _functions_of(unit: str) -> list[FunctionType]:
    """Those that are not inlined into their callers."""
    modules = [each for each in modules_of(unit) if not each.__name__.endswith(".primitives")]
    return [
        function
        for module in modules
        for name, function in vars(module).items()
        if isinstance(function, FunctionType) and function.__module__ == module.__name__
        if name != "__annotate__"  # From Python 3.14, it gives the module's annotations.
        if package_of(function) == unit and "inline" not in vars(function)
    ]


@cache
def _digest_of_sources() -> str:
    here = Path(__file__).parent
    parts = (here / part for part in ("runtime", "arrays", "translation"))
    paths = [Path(__file__), here / "optimiser.py"]
    paths += sorted(path for part in parts for path in part.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
