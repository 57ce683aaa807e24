"""The syntax tree of a function. A source counts only if it compiles to the running code."""

import __future__

import ast
import dis
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, reduce
from operator import or_
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from gamesearch.introspection.sources import texts_of

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_FUTURES = reduce(or_, (getattr(__future__, n).compiler_flag for n in __future__.all_feature_names))
_FUTURES &= ~__future__.nested_scopes.compiler_flag
_GENERATED = "<gamesearch>"
_LOOPS_OVER_A_SET = {
    "ListComp": "[x for x in {0}]",
    "SetComp": "{x for x in {0}}",
    "DictComp": "{x: x for x in {0}}",
    "GeneratorExp": "(x for x in {0})",
    "YieldFrom": "(yield from {0})",
}


class SourceFile:
    """The text of a file or a notebook's cell, and the code that it compiles to."""

    def __init__(self, text: str, flags: int, under_pytest: bool) -> None:
        self._text, self.tree = text, ast.parse(text)
        self._flags = flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        running = self.tree
        if under_pytest:  # It rewrites each `assert`, and so must the code that is compared.
            running = ast.parse(text)
            sys.modules["_pytest.assertion.rewrite"].rewrite_asserts(running, text.encode())
        self._whole = self._compiled(running.body)
        self._definitions: dict[int, list[tuple[Definition, str]]] = {}
        self._looks_in_expressions = "lambda" in text or sys.version_info >= (3, 15)
        self._index(self.tree, "")

    def find(self, code: CodeType) -> tuple[Definition, str] | None:
        """The definition, and the name of the class that it is in."""
        for candidate in self._codes():
            if candidate.co_name == code.co_name and _essence(candidate) == _essence(code):
                found = self._definitions.get(candidate.co_firstlineno, [])
                return next((each for each in reversed(found) if _holds(each[0], candidate)), None)
        return None

    def _codes(self) -> Iterator[CodeType]:
        yield from self._whole
        # A notebook compiles a cell statement by statement, which gives slightly different code.
        for statement in ast.parse(self._text).body:
            yield from self._compiled([statement])

    def _compiled(self, body: list[ast.stmt]) -> list[CodeType]:
        with warnings.catch_warnings(action="ignore"):
            top = compile(ast.Module(body, []), "", "exec", self._flags, dont_inherit=True)
        return list(codes_in(top))

    def _index(self, node: ast.AST, class_name: str) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef | ast.Lambda):
                first = min(each.lineno for each in (child, *getattr(child, "decorator_list", ())))
                self._definitions.setdefault(first, []).append((child, class_name))
            elif isinstance(child, ast.ListComp | ast.GeneratorExp):
                _spell_out_star(child)
            if self._looks_in_expressions or not isinstance(child, ast.expr):
                self._index(child, child.name if isinstance(child, ast.ClassDef) else class_name)


def definition_of(function: FunctionType) -> tuple[Definition, str] | None:
    """`None` if the source is lost, or has been edited since the function was made."""
    code = function.__code__
    if code.co_filename == _GENERATED:
        return vars(function)["definition"], ""
    under_pytest = "@pytest_ar" in function.__globals__
    for text in texts_of(code.co_filename, function.__globals__):
        with suppress(SyntaxError, ValueError, KeyError):
            if found := _source(text, code.co_flags & _FUTURES, under_pytest).find(code):
                return found
    return None


def generated(text: str, **names: Any) -> FunctionType:
    """A function from its text, for behaviour that Python makes without a source."""
    tree = ast.parse(text)
    definition = tree.body[0]
    assert isinstance(definition, ast.FunctionDef)
    names["__name__"] = _GENERATED
    exec(compile(tree, _GENERATED, "exec"), names)
    function: FunctionType = names.pop(definition.name)
    vars(function)["definition"] = definition
    return function


def is_generated(function: FunctionType) -> bool:
    return function.__code__.co_filename == _GENERATED


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@cache
def freezes_set(loop: str) -> bool:
    """Whether Python turns a literal set into a frozenset when this kind of node loops over it.

    That changes the order of the items, and it differs from one release to the next.
    """
    code = compile(f"lambda: {_LOOPS_OVER_A_SET[loop]}", "", "eval")
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return not any(step.opname == "BUILD_SET" and step.arg for step in steps)


def _spell_out_star(node: ast.ListComp | ast.GeneratorExp) -> None:
    """Make Python 3.15's `[*row for row in rows]` into two loops."""
    if isinstance(star := node.elt, ast.Starred):
        # The tuple keeps a literal set from being taken for a constant.
        row = ast.Subscript(ast.Tuple([star.value], ast.Load()), ast.Constant(0), ast.Load())
        source = row if isinstance(star.value, ast.Set) else star.value
        node.generators.append(ast.comprehension(ast.Name(".item", ast.Store()), source, [], 0))
        node.elt = ast.Name(".item", ast.Load())
        ast.fix_missing_locations(node)


_source = lru_cache(maxsize=128)(SourceFile)


def _essence(value: Any) -> object:
    """All that decides what code does, which its place in the file does not."""
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount
        return value.co_code, value.co_exceptiontable, names, counts, _essence(value.co_consts)
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_essence, value))
    return type(value), value if isinstance(value, int) else repr(value)


def _holds(definition: Definition, code: CodeType) -> bool:
    """Whether this is the definition of `code`, among those that start on its line."""
    if isinstance(definition, ast.FunctionDef):
        return definition.name == code.co_name
    body = definition.body
    span: Any = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    whole = (definition.lineno, definition.col_offset), span[1]
    places = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if a and c is not None and d]
    inside = all(
        (span[0] <= start and end <= span[1]) or (start, end) == whole for start, end in places
    )
    return code.co_name == "<lambda>" and inside
