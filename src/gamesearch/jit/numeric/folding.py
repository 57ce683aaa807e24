"""Working out a kernel's constants at compile time, and dropping its dead branches."""

import operator
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks

from gamesearch.bits import wrap
from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.numeric.builtins import is_built_in
from gamesearch.jit.numeric.calls import Call, Primitive, Type
from gamesearch.jit.numeric.constants import Held, constant
from gamesearch.jit.numeric.editing import Editor, is_expression, read_by
from gamesearch.jit.numeric.kinds import Constant
from gamesearch.jit.numeric.records import RecordType
from gamesearch.jit.twins import fields_of

_UNKNOWN = object()
_PURE = (len, bool, int, float, abs, min, max, range)
_IMMUTABLE = (int, float, tuple, type(None))


class Folder:
    def __init__(self, editor: Editor, given: list[Type], session: Any) -> None:
        self.editor = editor
        self.given = given
        self.session = session
        self.known: dict[str, Any] = {}
        self.definitions: dict[str, Any] = {}

    def run(self) -> None:
        while True:
            self.definitions = self.editor.definitions()
            count = len(self.known)
            for name, value in self.definitions.items():
                if name not in self.known and (found := self._value(value)) is not _UNKNOWN:
                    self.known[name] = found
            if not self._prune() and len(self.known) == count:
                break
        self._write_constants()

    def _value(self, value: Any) -> Any:
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            return _UNKNOWN if value.value is ir.UNDEFINED else value.value
        if isinstance(value, ir.Arg):
            kind = self.given[value.index]
            return (
                kind.value
                if isinstance(kind, Constant)
                else None
                if kind == types.none
                else _UNKNOWN
            )
        if isinstance(value, ir.Var):
            return self.known.get(value.name, _UNKNOWN)
        if not isinstance(value, ir.Expr):
            return _UNKNOWN
        if any(variable.name not in self.known for variable in value.list_vars()):
            return self._by_type(value)
        try:
            return self._evaluate(value)
        except Exception:  # The branch may never run.
            return _UNKNOWN

    def _evaluate(self, expression: Any) -> Any:
        def known(variable: Any) -> Any:
            return self.known[variable.name]

        operation = expression.op
        if operation == "getattr":
            return getattr(known(expression.value), expression.attr)
        if operation == "getitem":
            return known(expression.value)[known(expression.index)]
        if operation == "build_tuple":
            return tuple(map(known, expression.items))
        if operation == "unary" and isinstance(known(expression.value), _IMMUTABLE):
            return expression.fn(known(expression.value))
        if operation == "binop":
            operands = known(expression.lhs), known(expression.rhs)
            is_identity = expression.fn in (operator.is_, operator.is_not)
            if is_identity or all(isinstance(each, _IMMUTABLE) for each in operands):
                return expression.fn(*operands)
        if operation == "call" and not (expression.vararg or expression.kws):
            function = known(expression.func)
            if any(function is pure for pure in _PURE):
                return function(*map(known, expression.args))
        return _UNKNOWN

    def _by_type(self, expression: Any) -> Any:
        """What an argument's type settles: its length, a class's flag, that it is not `None`."""
        if expression.op == "binop" and expression.fn in (operator.is_, operator.is_not):
            kind = self._argument_type(expression.lhs)
            is_none = self.known.get(expression.rhs.name, _UNKNOWN) is None
            if is_none and kind is not None and not isinstance(kind, types.Optional):
                return expression.fn is operator.is_not
        if expression.op == "getattr":
            kind = self._argument_type(expression.value)
            if isinstance(kind, RecordType) and expression.attr not in fields_of(kind.kind):
                flag = getattr(kind.kind, expression.attr, None)
                return flag if isinstance(flag, bool) else _UNKNOWN
        if expression.op == "call" and self.known.get(expression.func.name) is len:
            kind = self._argument_type(expression.args[0])
            if isinstance(kind, types.BaseTuple):
                return len(kind)
        return _UNKNOWN

    def _argument_type(self, variable: Any) -> Type | None:
        value = self.definitions.get(variable.name)
        return self.given[value.index] if isinstance(value, ir.Arg) else None

    def _prune(self) -> bool:
        blocks, pruned = self.editor.blocks, False
        for block in blocks.values():
            branch = block.terminator
            if isinstance(branch, ir.Branch) and branch.cond.name in self.known:
                target = branch.truebr if self.known[branch.cond.name] else branch.falsebr
                block.body[-1], pruned = ir.Jump(target, branch.loc), True
        if pruned:
            for label in compute_cfg_from_blocks(blocks).dead_nodes():
                del blocks[label]
        return pruned

    def _write_constants(self) -> None:
        """Put each constant that is still read in a form that numba can type. Drop the others."""
        written: dict[int, Any] = {}
        needed: set[str] = set()
        for _, statement in self.editor.statements():
            value = _UNKNOWN
            if isinstance(statement, ir.Assign) and not isinstance(statement.value, ir.Arg):
                value = self.known.get(statement.target.name, _UNKNOWN)
                is_reading = is_expression(statement.value, "getattr", "getitem")
                if value is _UNKNOWN and (is_reading or not isinstance(statement.value, ir.Expr)):
                    value = self._value(statement.value)
            if value is _UNKNOWN or (_is_made_cheaply(value) and _is_made(statement.value)):
                needed.update(variable.name for variable in read_by(statement))
            else:
                written[id(statement)] = value

        for block in self.editor.blocks.values():
            block.body = [
                each for each in block.body if id(each) not in written or each.target.name in needed
            ]
        for block, statement in self.editor.statements():
            if id(statement) in written:
                statement.value = self._node(written[id(statement)], statement.loc)
                held = statement.value.value
                if isinstance(held, Held) and isinstance(held.call.result, types.BaseTuple):
                    # numba would look inside a global tuple, so a call gives this one.
                    statement.value = self.editor.call(
                        block.body, _giving(held.call), (), statement
                    )

    def _node(self, value: Any, loc: Any) -> Any:
        if isinstance(value, int) and not isinstance(value, bool):
            return ir.Const(wrap(value), loc)
        is_index = type(value) is tuple and all(
            type(each) is int and abs(each) < 1 << 62 for each in value
        )
        if value is None or type(value) in (bool, float, str) or (is_index and len(value) <= 4):
            return ir.Const(value, loc)
        if not isinstance(value, Held) and not self._is_native(value):
            value = Held(constant(value))
        return ir.Global("constant", value, loc)

    def _is_native(self, value: Any) -> bool:
        """Whether numba knows this function or class, and this compiler has no form of its own."""
        if isinstance(value, tuple | MethodType | partial) or is_built_in(value):
            return False
        is_plain_python = isinstance(value, FunctionType | type) and not is_foreign(value)
        if is_plain_python and hasattr(value, "_fields"):
            return False
        try:
            self.session.typing.resolve_value_type(value)
        except ValueError:
            return False
        return callable(value) or isinstance(value, slice)


def _giving(call: Call) -> Primitive:
    return Primitive(lambda session: call)


def _is_made(value: Any) -> bool:
    return isinstance(value, ir.Var) or is_expression(value, "call", "build_tuple")


def _is_made_cheaply(value: object) -> bool:
    """A range or a slice is better left as the call that makes it."""
    if type(value) is tuple:
        return any(map(_is_made_cheaply, value[:8]))
    return isinstance(value, slice | range)
