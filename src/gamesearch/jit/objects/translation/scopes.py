"""Which names belong to a function or a comprehension."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gamesearch.jit.objects.translation.operands import Kind, Known

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(eq=False)
class Variable:
    """A local variable. `place` is its slot on the stack."""

    place: str
    kind: Kind | None
    """In the runtime's code it is `None` until the first assignment."""
    is_cell: bool = False
    """Whether a closure shares it. Its place then holds the cell."""
    is_declared: bool = False


@dataclass
class Scope:
    node: ast.AST
    parent: "Scope | None"
    names: dict[str, Variable | Known] = field(default_factory=dict)

    def holder_of(self, name: str) -> "Scope | None":
        """The innermost scope that has the name."""
        if name in self.names:
            return self
        return self.parent.holder_of(name) if self.parent else None


def parameters_of(arguments: ast.arguments) -> list[str]:
    """The named ones, then * and **."""
    named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    return [each.arg for each in (*named, arguments.vararg, arguments.kwarg) if each]


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All the nodes that run in the same function, less the targets of comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from own_nodes([node.iter, *node.ifs])
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(filter(None, (*node.args.defaults, *node.args.kw_defaults)))
        elif not isinstance(node, ast.ClassDef):
            yield from own_nodes(ast.iter_child_nodes(node))


def bound_names(nodes: Iterable[ast.AST]) -> list[str]:
    """A name for each assignment, in order."""
    names = []
    for node in nodes:
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name) | ast.ClassDef(name)
            ):
                names.append(name)
            case ast.alias(name, other):
                names.append(other or name.partition(".")[0])
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                names.append(name)
    return names


def declared(nodes: Iterable[ast.AST], kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    return {name for node in nodes if isinstance(node, kind) for name in node.names}


def mentioned_names(node: ast.AST) -> list[str]:
    names = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
    names += sorted(declared(ast.walk(node), ast.Nonlocal))
    return list(dict.fromkeys(names))
