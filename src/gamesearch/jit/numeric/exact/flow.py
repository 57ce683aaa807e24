"""A function as basic blocks of numba's untyped IR, with the variables that each block needs."""

import inspect
from types import FunctionType
from typing import Any, NamedTuple

from numba.core import analysis, ir
from numba.core.errors import NotDefinedError

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.numeric.bytecode import LiteralInterpreter, translate
from gamesearch.jit.numeric.exact.objects import undecorated
from gamesearch.jit.numeric.screen import located


class NonLocal(NamedTuple):
    """A global or a variable of a closure, which has yet to be read."""

    how: str
    what: str | int


class _Reader(LiteralInterpreter):
    """Looks up no names, so that no value can reach the code except through `Code.read`."""

    def get_global_value(self, name: str) -> NonLocal:
        return NonLocal("global", name)

    def get_closure_value(self, index: int) -> NonLocal:
        return NonLocal("cell", index)


class Flow:
    """A function's control-flow graph."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.is_generator = bool(function.__code__.co_flags & inspect.CO_GENERATOR)
        try:
            self.blocks: dict[int, Any] = translate(undecorated(function), _Reader).blocks
        except NotDefinedError as error:
            unbound = Unsuitable(f"`{error.name}` may have no value")
            raise located(unbound, function, error.loc.line) from None
        self.entry = min(self.blocks)
        self.parameters = self._take_parameters()
        self.resumptions: list[int] = []
        """The blocks that follow a `yield`."""
        self._cut_after_yields()
        graph = analysis.compute_cfg_from_blocks(self.blocks)
        self.order = {label: place for place, label in enumerate(graph.topo_order())}
        self.live = self._live_variables()
        """For each block, the variables that may be read before they are next assigned."""

    def assigns_to(self, name: str) -> bool:
        assignments = (
            each for block in self.blocks.values() for each in block.find_insts(ir.Assign)
        )
        return any(each.target.name == name for each in assignments)

    def _live_variables(self) -> dict[int, set[str]]:
        read, assigned = analysis.compute_use_defs(self.blocks)
        live = {label: set(names) for label, names in read.items()}
        count = -1
        while count != (count := sum(map(len, live.values()))):
            for label, block in reversed(self.blocks.items()):
                for target in block.terminator.get_targets():
                    live[label] |= live[target] - assigned[label]
        return live

    def _take_parameters(self) -> list[str]:
        block = self.blocks[self.entry]
        taken = [each for each in block.find_insts(ir.Assign) if isinstance(each.value, ir.Arg)]
        block.body = [each for each in block.body if not any(each is one for one in taken)]
        return [each.target.name for each in sorted(taken, key=lambda each: each.value.index)]

    def _cut_after_yields(self) -> None:
        pending = list(self.blocks.values())
        for block in pending:
            for end, statement in enumerate(block.body, 1):
                if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Yield):
                    label = max(self.blocks) + 1
                    rest = self.blocks[label] = ir.Block(block.scope, statement.loc)
                    rest.body = block.body[end:]
                    block.body = [*block.body[:end], ir.Jump(label, statement.loc)]
                    self.resumptions.append(label)
                    pending.append(rest)
                    break
