"""Working out at compile time all that does not depend on the state, and dropping dead branches."""

import itertools
import operator
from collections.abc import Mapping
from enum import Enum, EnumType
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.core import ir, types
from numba.core.analysis import compute_cfg_from_blocks

from gamesearch.jit.fingerprint import is_foreign
from gamesearch.jit.machine_code import Raised
from gamesearch.jit.numeric import constants
from gamesearch.jit.numeric.builtins import is_built_in
from gamesearch.jit.numeric.calls import Call, Primitive, Refusal, Type
from gamesearch.jit.numeric.constants import COLLECTIONS, Dictionary, Held
from gamesearch.jit.numeric.editing import Editor, is_expression, read_by
from gamesearch.jit.numeric.kinds import Constant
from gamesearch.jit.numeric.records import RecordType
from gamesearch.jit.numeric.sequences import CHANGES_A_CONSTANT
from gamesearch.jit.twins import fields_of

_UNKNOWN = object()
_PURE = (
    len,
    bool,
    int,
    float,
    abs,
    min,
    max,
    sum,
    tuple,
    slice,
    divmod,
    ord,
    isinstance,
    type,
    range,
)
_ITERATORS = (itertools.product, itertools.combinations, itertools.permutations)
# An attribute that is named by a string would be hidden from the cache's fingerprint.
_REFUSED = (print, open, input, eval, exec, getattr, hasattr, vars, globals)
_IMMUTABLE = (int, float, str, tuple, frozenset, type(None), Enum)
_LONGEST_UNROLLED = 8


class Folder:
    def __init__(
        self, editor: Editor, function: FunctionType, given: list[Type], session: Any
    ) -> None:
        self.editor = editor
        self.function = function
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
        self._simplify_raises()
        self._route_operators()
        self._write_constants()

    def meets_arrays(self) -> bool:
        """Whether the function's numbers are likely to be NumPy's in Python."""
        in_constants = any(isinstance(value, np.ndarray) for value in self.known.values())
        return in_constants or any("array(" in str(kind) for kind in self.given)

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
        if value.op == "call" and self.known.get(value.func.name) is super:
            return self._super(value)
        if any(variable.name not in self.known for variable in value.list_vars()):
            return self._by_type(value)
        try:
            return self._evaluate(value)
        except Exception:  # The branch may never run. If it does, it fails there as in Python.
            return _UNKNOWN

    def _evaluate(self, expression: Any) -> Any:
        def known(variable: Any) -> Any:
            value = self.known[variable.name]
            return value.mapping if isinstance(value, Dictionary) else value

        operation = expression.op
        if operation == "getattr":
            return self._attribute(self.known[expression.value.name], expression.attr)
        if operation == "getitem" and not isinstance(known(expression.value), ModuleType):
            holder, index = known(expression.value), known(expression.index)
            # A slice of a list is a new list, which the function may go on to change.
            if not (isinstance(holder, list) and isinstance(index, slice)):
                return holder[index]
        elif operation == "build_tuple":
            return tuple(map(known, expression.items))
        elif operation == "unary" and isinstance(known(expression.value), _IMMUTABLE):
            return expression.fn(known(expression.value))
        elif operation == "binop":
            operands = known(expression.lhs), known(expression.rhs)
            is_identity = expression.fn in (operator.is_, operator.is_not)
            if is_identity or all(isinstance(each, _IMMUTABLE) for each in operands):
                return expression.fn(*operands)
        elif operation == "call" and not expression.vararg:
            function = known(expression.func)
            if any(function is pure for pure in (*_PURE, *_ITERATORS)):
                keywords = {name: known(value) for name, value in expression.kws}
                result = function(*map(known, expression.args), **keywords)
                return tuple(result) if function in _ITERATORS else result
        return _UNKNOWN

    def _attribute(self, holder: Any, name: str) -> Any:
        if type(holder) is tuple and holder and holder[0] is super:
            holder = super(*holder[1:])
        elif isinstance(holder, Mapping):
            holder = self.session.dictionary(holder)
        value = getattr(holder, name)
        is_native_method = isinstance(value, BuiltinMethodType) and value.__self__ is holder
        return _UNKNOWN if is_native_method and not isinstance(holder, ModuleType) else value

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

    def _super(self, call: Any) -> Any:
        if call.args:
            arguments = [self.known.get(each.name, _UNKNOWN) for each in call.args]
        else:
            cells = dict(
                zip(
                    self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True
                )
            )
            this = self.given[0].value if isinstance(self.given[0], Constant) else _UNKNOWN
            arguments = [cells["__class__"].cell_contents, this]
        return _UNKNOWN if any(each is _UNKNOWN for each in arguments) else super(*arguments)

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

    def _simplify_raises(self) -> None:
        """Keep an error's class, and its message if that is a constant. Strings do not compile."""
        for block in self.editor.blocks.values():
            raising = block.terminator
            if not isinstance(raising, ir.Raise) or raising.exception is None:
                continue
            made: Any = self.definitions.get(raising.exception.name)
            is_call = is_expression(made, "call")
            kind = self.known.get(made.func.name if is_call else raising.exception.name)
            if not isinstance(kind, type):
                raise Refusal("it raises an error that was made elsewhere", loc=raising.loc)
            message = self.known.get(made.args[0].name) if is_call and made.args else None
            text = message if isinstance(message, str) else None
            details = kind.__qualname__, text, self.function.__qualname__
            is_builtin = kind.__module__ == "builtins" and text
            exception = (kind, (text,)) if is_builtin else (Raised, details)
            arguments = [
                each for each in block.find_insts(ir.Assign) if isinstance(each.value, ir.Arg)
            ]
            block.body = [*arguments, ir.StaticRaise(*exception, raising.loc)]

    def _route_operators(self) -> None:
        for _, statement in self.editor.statements():
            if isinstance(statement, ir.SetAttr) and statement.target.name in self.known:
                raise Refusal(*CHANGES_A_CONSTANT, loc=statement.loc)
        for block, statement in self.editor.expressions("binop", "getitem", "getiter"):
            expression = statement.value
            if statement.target.name in self.known:
                continue
            if expression.op == "binop":
                if expression.fn is operator.contains:
                    operands = expression.lhs, expression.rhs
                    call = self.editor.call(block.body, expression.fn, operands, statement)
                    statement.value = call
                continue
            # A table is read by its address, where a tuple would be read through a switch.
            items = self.known.get(expression.value.name)
            items = items.mapping if isinstance(items, Dictionary) else items
            if expression.op == "getiter" and isinstance(items, EnumType):
                items = dict.fromkeys(items)
            if expression.op == "getitem":
                as_table = type(items) is tuple and not self._is_slice(expression.index)
            else:
                is_long = isinstance(items, tuple) and len(items) > _LONGEST_UNROLLED
                as_table = is_long or (isinstance(items, Mapping | tuple) and not _is_flat(items))
            if as_table and (table := constants.table(items)):
                held = ir.Global("table", Held(table), statement.loc)
                expression.value = self.editor.assign(block.body, held, statement)

    def _is_slice(self, variable: Any) -> bool:
        made: Any = self.definitions.get(variable.name)
        return is_expression(made, "call") and self.known.get(made.func.name) is slice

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
            try:
                return ir.Const(constants.whole(int(value)), loc)
            except Refusal as refusal:
                refusal.loc = loc
                raise
        is_index = type(value) is tuple and all(
            type(each) is int and abs(each) < 1 << 62 for each in value
        )
        if value is None or type(value) in (bool, float, str) or (is_index and len(value) <= 4):
            return ir.Const(value, loc)
        if any(value is refused for refused in _REFUSED):
            raise Refusal(
                f"it calls {value.__name__}()", "Do that in `__init__`, or not at all", loc
            )
        if not isinstance(value, Held) and not self._is_native(value):
            value = Held(self.session.constant(value))
        return ir.Global("constant", value, loc)

    def _is_native(self, value: Any) -> bool:
        """Whether numba knows this function or class, and this compiler has no form of its own."""
        if isinstance(value, (*COLLECTIONS, np.ndarray, MethodType, partial)) or is_built_in(value):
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


def _is_flat(items: Any) -> bool:
    return (
        isinstance(items, tuple)
        and len({type(item) for item in items}) == 1
        and type(items[0]) in (int, float)
    )


def _is_made_cheaply(value: object) -> bool:
    """A range or a slice is better left as the call that makes it."""
    if type(value) is tuple:
        return any(map(_is_made_cheaply, value[:8]))
    return isinstance(value, slice | range)
