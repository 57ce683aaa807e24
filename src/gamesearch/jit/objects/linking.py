"""From LLVM IR to machine code in this process, by way of the cache."""

import hashlib
import logging
from functools import cache
from pathlib import Path
from types import FunctionType

import llvmlite.binding as llvm

from gamesearch.errors import CompileError
from gamesearch.jit import cache as disk
from gamesearch.jit.machine_code import ObjectCode, new_engine
from gamesearch.jit.objects.translation.routines import package_of
from gamesearch.jit.objects.translation.world import World, modules_of


class Linked:
    """Machine code, which stays in memory for as long as this does."""

    def __init__(self, code: ObjectCode) -> None:
        self._engine = new_engine()
        if missing := [name for name in code.imports if not llvm.address_of_symbol(name)]:
            raise CompileError(f"The compiled rules need {missing[0]}, which this system lacks.")
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
        self._engine.finalize_object()

    def address_of(self, name: str) -> int:
        address: int = self._engine.get_global_value_address(name)
        return address


class Source:
    """A program's IR. It names its code, so whatever was folded into it is part of that name."""

    def __init__(self, world: World, subject: str) -> None:
        self._units, self._subject, self._text = world.units, subject, str(world.module)
        self.name = disk.name_for(hashlib.sha256(self._text.encode()).hexdigest())

    def is_compiled(self) -> bool:
        return disk.load(self.name) is not None

    def link(self) -> Linked:
        for unit in sorted(self._units, reverse=True):
            _load_unit(unit)
        code = disk.load(self.name)
        if code is None:
            logging.getLogger("gamesearch").info("Compiling the rules of %s.", self._subject)
            disk.store(self.name, code := _compile(self._text))
        return Linked(code)


@cache
def _load_unit(unit: str) -> Linked:
    name = disk.name_for(unit, _digest_of_sources())
    code = disk.load(name)
    if code is None:
        logging.getLogger("gamesearch").info(
            "Compiling the %s for all games. This takes a few seconds, the first time only.", unit
        )
        world = World(unit)
        for function in _functions_of(unit):
            world.routine(function)
        world.close()
        disk.store(name, code := _compile(str(world.module), unit == "arrays"))
    linked = Linked(code)
    for function in _functions_of(unit):
        symbol = World.shared_symbol(function)
        llvm.add_symbol(symbol, linked.address_of(symbol))
    return linked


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
    paths = sorted(
        path for part in ("runtime", "arrays", "translation") for path in (here / part).glob("*.py")
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()


def _compile(text: str, vectorise: bool = False) -> ObjectCode:
    """Most loops over a game's lists are too short to gain by vector instructions."""
    new_engine()  # It starts LLVM.
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        2,
        codemodel="jitdefault",
        jit=True,
    )
    context = llvm.create_context()
    module = llvm.parse_assembly(text, context)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(2)
    tuning.loop_unrolling, tuning.loop_vectorization = False, vectorise
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    outside = [function.name for function in module.functions if function.is_declaration]
    imports = tuple(name for name in outside if not name.startswith("llvm."))
    return ObjectCode(machine.emit_object(module), imports, reusable=True)
