"""The `match` statement."""

import ast
from collections.abc import Mapping

from gamesearch.jit.objects.runtime import dicts, items, layout, values
from gamesearch.jit.objects.runtime.primitives import MISSING
from gamesearch.jit.objects.translation.dispatch import SEQUENCES
from gamesearch.jit.objects.translation.exceptions import Exceptions
from gamesearch.jit.objects.translation.operands import Known, Operand, Register
from gamesearch.jit.objects.translation.scopes import Variable, bound_names

_MATCH_SELF = 1 << 22
"""The flag of `int`, `str` and their like, whose one positional pattern is for the whole value."""


class Patterns(Exceptions):
    def visit_Match(self, node: ast.Match) -> None:
        subject, branches = self.value(self.evaluate(node.subject)), []
        assigned = set(self.assigned)
        for case in node.cases:
            matched, failed = self.code.label(), self.code.label()
            # No name is bound until the whole pattern has matched.
            captures = {
                name: self.keep(Known(None)) for name in bound_names(ast.walk(case.pattern))
            }
            self._match(case.pattern, subject, failed, captures)
            for name, variable in captures.items():
                self.bind(name, self.read(variable))
            if case.guard:
                self.test(case.guard, matched, failed)
            self.code.jump(matched)
            branches.append((matched, lambda case=case: self.execute(case.body)))
            self.code.block, self.assigned = failed, set(assigned)
        self.branches(*branches, (failed, lambda: None))

    def _require(self, result: Operand, failed: str) -> None:
        rest = self.code.label()
        self.branch_on(result, rest, failed)
        self.code.block = rest

    def _require_present(self, found: Operand, failed: str) -> Register:
        value = self.value(found)
        self.code.leave_if(self.is_missing(value), failed)
        return value

    def _match(
        self, pattern: ast.pattern, subject: Operand, failed: str, captures: dict[str, Variable]
    ) -> None:
        parts: list[tuple[ast.pattern, Operand]] = []
        match pattern:
            case ast.MatchValue(value):
                self._require(self.compare(ast.Eq, subject, self.evaluate(value), True), failed)
            case ast.MatchSingleton(value):
                self._require(self.compare(ast.Is, subject, Known(value), True), failed)
            case ast.MatchAs() | ast.MatchStar():
                if inner := getattr(pattern, "pattern", None):
                    self._match(inner, subject, failed, captures)
                if pattern.name:
                    self.write(captures[pattern.name], subject)
            case ast.MatchOr(options):
                matched = self.code.label()
                for option in options:
                    other = self.code.label()
                    self._match(option, subject, other, captures)
                    self.code.jump(matched)
                    self.code.block = other
                self.code.jump(failed)
                self.code.block = matched
            case ast.MatchSequence(inners):
                parts = list(zip(inners, self._items(inners, subject, failed), strict=True))
            case ast.MatchMapping():
                parts = self._entries(pattern, subject, failed, captures)
            case ast.MatchClass():
                parts = self._fields(pattern, subject, failed)
        for inner, part in parts:
            self._match(inner, part, failed, captures)

    def _items(self, patterns: list[ast.pattern], subject: Operand, failed: str) -> list[Operand]:
        stars = [place for place, each in enumerate(patterns) if isinstance(each, ast.MatchStar)]
        self._require(self.is_instance(subject, SEQUENCES), failed)
        length, wanted = self.run(items.length_of, subject), Known(len(patterns) - len(stars))
        self._require(self.compare(ast.GtE if stars else ast.Eq, length, wanted, True), failed)
        return self.unpacked(subject, len(patterns), stars)

    def _entries(
        self,
        pattern: ast.MatchMapping,
        subject: Operand,
        failed: str,
        captures: dict[str, Variable],
    ) -> list[tuple[ast.pattern, Operand]]:
        self._require(self.is_instance(subject, Mapping), failed)
        is_dict = self.convert(self.run(values.is_a, subject, Known(layout.DICT)), bool)
        self.give_up_if(
            self.code.emit(f"xor i1 {is_dict}, true"), "it matches a mapping that is no dict"
        )
        keys = [self.value(self.evaluate(key)) for key in pattern.keys]
        found = [
            self._require_present(self.run(dicts.get, subject, key, Known(MISSING)), failed)
            for key in keys
        ]
        if pattern.rest:
            rest = self.run(dicts.copy, subject)
            for key in keys:
                self.run(dicts.pop, rest, key)
            self.write(captures[pattern.rest], rest)
        return list(zip(pattern.patterns, found, strict=True))

    def _fields(
        self, pattern: ast.MatchClass, subject: Operand, failed: str
    ) -> list[tuple[ast.pattern, Operand]]:
        kind = getattr(self.evaluate(pattern.cls), "value", None)
        if not isinstance(kind, type):
            self.give_up("it matches a class that is not a constant")
            return []
        self._require(self.is_instance(subject, kind), failed)
        names = self.world.fold(getattr, kind, "__match_args__", None)
        positional = pattern.patterns
        parts: list[tuple[ast.pattern, Operand]] = []
        if names is None and kind.__flags__ & _MATCH_SELF and len(positional) == 1:
            parts, positional = [(positional[0], subject)], []
        elif len(positional) > len(names or ()):
            self.give_up("a class pattern has too many parts")
        named = [*zip(names or (), positional, strict=False)]
        for name, inner in (*named, *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True)):
            found = self.attribute(subject, name, optional=True)
            parts.append((inner, self._require_present(found, failed)))
        return parts
