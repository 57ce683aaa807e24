"""A function as it is compiled: its signature, and where its names come from."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType

from gamesearch.jit.objects.translation.operands import Kind, Known, kind_for
from gamesearch.jit.objects.translation.packages import own_package_of
from gamesearch.jit.objects.translation.scopes import own_nodes, parameters_of
from gamesearch.jit.objects.translation.source import Definition


@dataclass(eq=False)
class Routine:
    """A Python function as it is compiled. One function may be specialised into several."""

    symbol: str
    node: Definition
    home: FunctionType
    """The function itself, or for an inner function the outermost one."""
    class_name: str
    known: dict[str, Known] = field(default_factory=dict)
    """Names that are constants here, such as `self` in a game's methods."""
    captured: list[str] | None = None
    """For an inner function, the names of its cells. It takes itself as its first argument."""
    can_fail: bool = True
    odds: int = 0
    """The `Register.odds` of the bool that it returns."""

    @cached_property
    def is_runtime(self) -> bool:
        """Whether it is the library's own code, in the dialect that `runtime/` describes."""
        return bool(own_package_of(self.home))

    @property
    def is_inline(self) -> bool:
        return self.is_runtime and self.captured is None and "inline" in vars(self.home)

    @property
    def is_context(self) -> bool:
        """Whether it is the generator of a `contextmanager`, which is always run to its end."""
        return self.captured is None and "context_of" in vars(self.home)

    @cached_property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node.body)]
        return self.node.body

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(own_nodes(self.body))

    @property
    def is_generator(self) -> bool:
        return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self.nodes)

    @cached_property
    def parameters(self) -> list[str]:
        return parameters_of(self.node.args)

    @property
    def passed(self) -> list[str]:
        """The parameters whose values a call gives."""
        return [name for name in self.parameters if name not in self.known]

    def kind_of(self, name: str) -> Kind:
        """The kind of a parameter, or of the result if `name` is "return"."""
        is_starred = any(a and a.arg == name for a in (self.node.args.vararg, self.node.args.kwarg))
        if not self.is_runtime or self.captured is not None or is_starred:
            return object
        return kind_for(self.home.__annotations__.get(name))

    @property
    def positional(self) -> int:
        return len(self.node.args.posonlyargs) + len(self.node.args.args)

    @property
    def named(self) -> list[str]:
        return self.parameters[: self.positional + len(self.node.args.kwonlyargs)]

    @property
    def arity(self) -> int:
        """How many arguments it takes, or -1 unless they are all plain positional ones."""
        return self.positional if self.positional == len(self.parameters) else -1

    @cached_property
    def signature(self) -> tuple[object, ...]:
        """The parameters, as the runtime's `Function.signature` holds them."""
        arguments = self.node.args
        counts = self.positional, len(arguments.posonlyargs)
        return tuple(self.named), *counts, bool(arguments.vararg), bool(arguments.kwarg)
