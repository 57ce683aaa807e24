"""Writing programs, and apart from them their inputs."""

import ast
import random
import re
import warnings

from tests.support.fuzzing.grammar import (
    COMPOUND,
    LEAVES,
    LITERALS,
    RESULTS,
    RULES,
    SIMPLE,
    VARIABLES,
)

KIND_OF = {name: kind for kind, names in VARIABLES.items() for name in names}
_LOCALS = {"fuel": "9", "it": "iter(row)", "fn": "abs"}
_ILL_TYPED = 0.01
_HOLE = re.compile(r"\$(\w)")


class Writer:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._pick = self._random.choice

    def _chance(self, share):
        return self._random.random() < share

    def literal(self, kind):
        return _HOLE.sub(lambda hole: f"({self.literal(hole[1])})", self._pick(LITERALS[kind]))

    def inputs(self, names):
        """The source of a tuple of arguments, some of which may be one object."""
        given = {name: self.literal(KIND_OF[name]) for name in names}
        for first, second in (("row", "other"), ("e", "seen")):
            if first in given and second in given and self._chance(0.2):
                earlier, later = sorted((first, second), key=names.index)
                given[earlier], given[later] = f"({earlier} := {given[earlier]})", earlier
        return f"({''.join(f'{text}, ' for text in given.values())})"

    def _fill(self, rule, depth):
        return _HOLE.sub(lambda hole: f"({self._expression(hole[1], depth)})", rule)

    def _expression(self, kind, depth):
        if kind != "N" and self._chance(_ILL_TYPED):
            kind = self._pick("oinsl")
        if kind == "O":
            return self._fill(self._pick(RULES[kind]), 0)
        if depth > 0 and kind in RULES and self._chance(0.3 if kind in "kN" else 0.6):
            rule = self._pick(RULES[kind])
            return self._fill(rule, depth if _HOLE.fullmatch(rule) else depth - 1)
        if kind in LEAVES:
            return self._fill(self._pick(LEAVES[kind]), 0)
        if kind in VARIABLES and self._chance(0.5 if kind == "k" else 0.8):
            return self._pick(VARIABLES[kind])
        if kind == "h" and self._chance(0.5):
            return self._pick(("a", "k", "s", "pair"))
        return self.literal(kind)

    def _statement(self, depth, exits):
        if exits and self._chance(0.3):
            return [self._fill(self._pick(("if $b: ", "if $b: ", "")) + self._pick(exits), 1)]
        if depth == 0 or self._chance(0.55):
            return [self._fill(self._pick(SIMPLE), 1)]
        inner_exits = {
            "$S": exits or ["return $o"] * self._chance(0.3),
            "$L": [*exits, "break", "continue"],
            "$I": ["return $i"],
            "$Y": ["yield $i", "yield $i", "yield from $x", "return"],
        }
        lines = []
        for line in self._pick(COMPOUND).splitlines():
            if line.strip() in inner_exits:
                block = self._block(depth - 1, inner_exits[line.strip()])
                lines += [line[:-2] + each for each in block]
            else:
                lines.append(self._fill(line, 1))
        return lines

    def _block(self, depth, exits):
        count = self._pick((1, 1, 2))
        return [line for _ in range(count) for line in self._statement(depth, exits)]

    def _draft(self):
        lines = self._block(self._pick((1, 1, 2)), []) if self._chance(0.65) else []
        result = self._fill(self._pick(RULES[self._pick(RESULTS)]), 0 if lines else 2)
        used = _names_in(ast.parse("\n".join([*lines, result])))
        lines = [f"{name} = {value}" for name, value in _LOCALS.items() if name in used] + lines
        names = sorted((used | ({"row"} if "it" in used else set())) & KIND_OF.keys())
        listed = ", ".join(names)
        lines.append(f"return ({result}), {listed}")
        tree = ast.parse(f"def function({listed}):\n " + "\n ".join(lines))
        for inner in ast.walk(tree.body[0]):
            if isinstance(inner, ast.FunctionDef) and isinstance(inner.body[0], ast.Nonlocal):
                own = {each.arg for each in inner.args.args}
                shared = sorted((_names_in(inner) & {*names, *_LOCALS}) - own)
                inner.body[0] = ast.Nonlocal(shared) if shared else ast.Pass()
        return ast.unparse(tree), names

    def program(self):
        """The source of `function`, and its parameters. It returns those too, to show changes."""
        while True:
            try:
                with warnings.catch_warnings(action="ignore"):
                    source, names = self._draft()
                    compile(source, "", "exec")
            except SyntaxError:  # There are places where `:=` may not stand.
                continue
            return source, names


def _names_in(tree):
    """With the names that patterns and inner functions bind."""
    found = (getattr(node, part, None) for node in ast.walk(tree) for part in _NAME_FIELDS)
    return set(found) - {None}


_NAME_FIELDS = ("id", "name", "rest")
