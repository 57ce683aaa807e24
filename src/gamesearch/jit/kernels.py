"""A kernel's machine code, from memory, the disk or the compiler."""

import logging
from typing import TYPE_CHECKING, NamedTuple, cast

from gamesearch.jit import cache as disk
from gamesearch.jit.cache import LruCache
from gamesearch.jit.calling import CompiledKernel as CompiledKernel
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.lock import compiling
from gamesearch.jit.machine_code import MachineCode, ObjectCode
from gamesearch.jit.shapes import GameShapes
from gamesearch.jit.source_digest import version_of
from gamesearch.kernel.record import Record
from gamesearch.kernel.runner import Kernel
from gamesearch.kernel.threads import MEGABYTE

if TYPE_CHECKING:
    from gamesearch.jit.numeric.units import Unit

_BYTES_FOR_AN_ENGINE = MEGABYTE // 4
_REFUSED = ("<refused>",)
"""In place of a cached file's imports: its data is the reason why there is no code."""

_loaded: LruCache[str, MachineCode | str] = LruCache(64 * MEGABYTE)


class CompiledRules(NamedTuple):
    """Rules on the numeric route, which are linked into each kernel."""

    title: str
    flags: dict[str, bool]
    units: tuple["Unit", ...]


class Kernels:
    """The kernels for some compiled rules, or for all games of one record class."""

    def __init__(self, game: CompiledRules | type[Record], shapes: GameShapes) -> None:
        self._game, self._shapes = game, shapes
        self._kernels: dict[tuple[Kernel, type], CompiledKernel] = {}

    def get(self, kernel: Kernel, kind: type) -> CompiledKernel:
        """The kernel for this kind of record. It raises `Unsuitable` if the rules are refused."""
        found = self._kernels.get((kernel, kind))
        if found is None:
            code = self._code(kernel, kind)
            if isinstance(code, str):
                raise Unsuitable(code)
            found = CompiledKernel(kernel, code, self._shapes, numeric=self._is_numeric)
            found = self._kernels.setdefault((kernel, kind), found)
        return found

    @property
    def _is_numeric(self) -> bool:
        return isinstance(self._game, CompiledRules)

    def _code(self, kernel: Kernel, kind: type) -> MachineCode | str:
        """The machine code, or the reason why there is none.

        The rules count in the cache's key by a digest of their LLVM code, so that covers every
        constant that was folded into them.
        """
        game = self._game
        if isinstance(game, CompiledRules):
            facts = [repr(game.flags), *(unit.digest for unit in game.units)]
        else:
            facts = [version_of(cast(type, game))]
        name = disk.name_for(*facts, *map(str, self._shapes), version_of(kind), version_of(kernel))
        if loaded := _loaded.get(name):
            return loaded
        code = disk.load(name)
        if code is None:
            with compiling():  # Another thread may have compiled it while this one waited.
                return _loaded.get(name) or _load(name, self._compile(name, kernel, kind))
        return _load(name, code)

    def _compile(self, name: str, kernel: Kernel, kind: type) -> ObjectCode:
        subject = f" for {self._game.title}" if isinstance(self._game, CompiledRules) else ""
        logging.getLogger("gamesearch").info(
            "Compiling the search%s. This takes a few seconds, the first time only.", subject
        )
        from gamesearch.jit.numeric.build import build

        try:
            code = build(self._game, self._shapes, kernel, kind)
        except Unsuitable as reason:
            code = ObjectCode(str(reason).encode(), _REFUSED)
        disk.store(name, code)
        return code


def _load(name: str, code: ObjectCode) -> MachineCode | str:
    loaded = code.data.decode() if code.imports == _REFUSED else MachineCode(code)
    return _loaded.keep(name, loaded, _BYTES_FOR_AN_ENGINE + 2 * len(code.data))
