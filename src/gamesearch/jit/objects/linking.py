"""From LLVM IR to machine code in this process, by way of the cache."""

import hashlib
import logging
from collections.abc import Callable, Container, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType

import llvmlite.binding as llvm

from gamesearch.errors import CompileError
from gamesearch.jit import cache as disk
from gamesearch.jit.machine_code import ObjectCode, new_engine
from gamesearch.jit.objects import optimiser
from gamesearch.jit.objects.runtime import (
    calls,
    copying,
    formatting,
    ints,
    primitives,
    promotion,
    sorting,
    stores,
    text,
    word_sort,
)
from gamesearch.jit.objects.translation.packages import ARRAYS, RUNTIME, Package
from gamesearch.jit.objects.translation.routine_table import shared_symbol
from gamesearch.jit.objects.translation.world import ClosedWorld
from gamesearch.kernel import content_key

# The runtime is compiled side by side in two halves, which take about the same time.
_SECOND_HALF = (calls, copying, formatting, ints, promotion, sorting, stores, text, word_sort)


class Linked:
    """Machine code, which stays in memory for as long as this object lives."""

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


_loaded: dict[Package, Linked] = {}
"""The code that all games share, once it is loaded."""


class ProgramIR:
    """A program's LLVM IR. Its digest is the cache's key, which thus covers every folded value.

    It is in two pieces, which are compiled side by side: the entries, and the functions that are
    called as values, such as special methods. Each piece has its own copy of all that it calls.
    """

    def __init__(self, world: ClosedWorld, entries: Iterable[str], subject: str) -> None:
        self._subject = subject
        called = [f'@"{name}"' for name in entries]
        values = [world.adapters[routine] for _, routine in world.functions.values()]
        texts = map(world.module.text_for, filter(None, (called, values)))
        self._texts = {disk.name_for(hashlib.sha256(t.encode()).hexdigest()): t for t in texts}

    def is_compiled(self) -> bool:
        return all(disk.read(name) is not None for name in self._texts)

    def link(self, meanwhile: Callable[[], object]) -> Linked:
        """Load the program and the shared packages, compiling them side by side.

        A game with no arrays loads theirs too, so that no later game has to wait for shared code.
        """
        packages = [each for each in (RUNTIME, ARRAYS) if each not in _loaded]
        with ThreadPoolExecutor(thread_name_prefix="gamesearch compiler") as pool:
            shared = [
                [_start_piece(pool, package, each) for each in _pieces(package)]
                for package in packages
            ]
            if not self.is_compiled():
                logging.getLogger("gamesearch").info("Compiling the rules of %s.", self._subject)
            own = [_start(pool, name, partial(str, text)) for name, text in self._texts.items()]
            meanwhile()
            for package, pieces in zip(packages, shared, strict=True):
                _publish(package, [wait() for wait in pieces])
            return Linked([wait() for wait in own])


def _start(
    pool: Executor, name: str, write: Callable[[], str], vectorise: bool = False
) -> Callable[[], ObjectCode]:
    """Begin to compile what is not in the cache. The function that it returns waits for that."""
    if code := disk.load(name):
        return lambda: code

    def build(ir: str) -> ObjectCode:
        disk.store(name, made := optimiser.compiled(ir, vectorise))
        return made

    return pool.submit(build, write()).result


def _pieces(package: Package) -> list[list[FunctionType]]:
    """The functions of a shared package, in the groups that are compiled together."""
    halves: dict[bool, list[FunctionType]] = {}
    for module in package.modules:
        if module is not primitives:
            halves.setdefault(module in _SECOND_HALF, []).extend(_functions_of(module))
    return list(halves.values())


def _functions_of(module: ModuleType) -> list[FunctionType]:
    """Those that it defines, unless they are always inlined into their callers."""
    return [
        function
        for name, function in vars(module).items()
        if isinstance(function, FunctionType) and function.__globals__ is vars(module)
        if name != "__annotate__"  # From Python 3.14, it gives the module's annotations.
        if "inline" not in vars(function)
    ]


def _start_piece(
    pool: Executor, package: Package, functions: list[FunctionType]
) -> Callable[[], ObjectCode]:
    def write() -> str:
        logging.getLogger("gamesearch").info(
            "Compiling code that all games share (%s). "
            "This takes a few seconds, the first time only.",
            "arrays" if package is ARRAYS else "runtime",
        )
        world = ClosedWorld(package, own=functions)
        symbols = [world.routine(function).symbol for function in functions]
        world.close()
        return world.module.text_for(symbols)

    name = disk.name_for(functions[0].__module__, _digest_of_sources())
    return _start(pool, name, write, package is ARRAYS)


def _publish(package: Package, codes: list[ObjectCode]) -> None:
    """Load a shared package, and make its symbols known to the programs that are loaded later."""
    symbols = {shared_symbol(function) for piece in _pieces(package) for function in piece}
    linked = Linked(codes, symbols)
    for symbol in symbols:
        llvm.add_symbol(symbol, linked.address_of(symbol))
    _loaded[package] = linked


@cache
def _digest_of_sources() -> str:
    here = Path(__file__).parent
    parts = (here / part for part in ("runtime", "arrays", "translation"))
    paths = [Path(__file__), here / "optimiser.py", Path(content_key.__file__)]
    paths += sorted(path for part in parts for path in part.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
