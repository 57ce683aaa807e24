"""A kernel's machine code, from memory, the disk or the compiler."""

import logging
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from gamesearch._portable.record import Record
from gamesearch._portable.rules import Rules
from gamesearch._portable.runner import Kernel
from gamesearch.jit import cache as disk
from gamesearch.jit.calling import CompiledKernel as CompiledKernel
from gamesearch.jit.fingerprint import Fingerprint
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.layout import Layout
from gamesearch.jit.machine_code import MachineCode, ObjectCode
from gamesearch.jit.twins import fields_of

if TYPE_CHECKING:
    from gamesearch.jit.numeric.build import Compiler

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

_MOST_LOADED = 256
_REFUSED = ("<refused>",)
"""In place of a cached file's imports: its data is the reason why there is no code."""

_loaded: dict[str, MachineCode | str] = {}


class Kernels:
    """The kernels for one game, or for all games of one record class. Callers hold a lock."""

    def __init__(
        self, game: Rules[Any, Any] | type[Record], layout: Layout, digest: str = ""
    ) -> None:
        """`digest` stands for the code of `Rules`. A record class is its own."""
        self._game = game
        self._layout = layout
        self._digest = digest if isinstance(game, Rules) else _digest_of(cast(type, game))
        self._kernels: dict[tuple[Kernel, type], CompiledKernel] = {}
        self._compiler: Compiler | None = None

    def get(self, kernel: Kernel, kind: type) -> CompiledKernel:
        """The kernel for this kind of record. It raises `Unsuitable` if `Rules` are refused."""
        if (kernel, kind) not in self._kernels:
            name = disk.name_for(self._digest, str(self._layout), _digest_of(kind, kernel))
            code = _loaded.get(name) or keep(
                _loaded, name, self._load(name, kernel, kind), _MOST_LOADED
            )
            if isinstance(code, str):
                raise Unsuitable(code)
            numeric = isinstance(self._game, Rules)
            self._kernels[kernel, kind] = CompiledKernel(
                kernel, code, self._layout, numeric=numeric
            )
        return self._kernels[kernel, kind]

    def _load(self, name: str, kernel: Kernel, kind: type) -> MachineCode | str:
        code = disk.load(name)
        if code is None:
            try:
                code = self._compile(kernel, kind)
            except Unsuitable as reason:
                code = ObjectCode(str(reason).encode(), _REFUSED, reusable=True)
            disk.store(name, code)
        return code.data.decode() if code.imports == _REFUSED else MachineCode(code)

    def _compile(self, kernel: Kernel, kind: type) -> ObjectCode:
        subject = "" if isinstance(self._game, type) else f" for {type(self._game.game).__name__}"
        logging.getLogger("gamesearch").info(
            "Compiling the search%s. This takes a few seconds, the first time only.", subject
        )
        from gamesearch.jit.numeric.build import Compiler

        # A compiler that was interrupted, or failed, is not used again.
        compiler, self._compiler = self._compiler or Compiler(self._game, self._layout), None
        code = compiler.build(kernel, kind)
        self._compiler = compiler
        return code


def keep(memory: dict[_Key, _Value], key: _Key, value: _Value, most: int) -> _Value:
    """Remember `value`, and forget the oldest one if there are too many."""
    memory[key] = value
    if len(memory) > most:
        del memory[next(iter(memory))]
    return value


@cache
def _digest_of(kind: type, kernel: Callable[..., Any] | None = None) -> str:
    """Without a kernel to name the methods that count, all of the class's methods do."""
    kinds = [kind]
    for each in kinds:
        inner = (field.kind for field in fields_of(each).values())
        kinds += [one for one in inner if isinstance(one, type) and issubclass(one, Record)]
    names = [] if kernel else [name for name in dir(kind) if not name.startswith("__")]
    members = [getattr(kind, name) for name in names]
    layouts = repr([(fields_of(each), dir(each)) for each in kinds])
    return Fingerprint(kernel, *kinds, *members, layouts).digest
