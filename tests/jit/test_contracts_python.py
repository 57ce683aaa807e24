"""What the compiler and the guard take for granted about CPython's insides, a fact to a test."""

import collections
import contextlib
import ctypes
import dataclasses
import dis
import functools
import gc
import operator
import sys
import time
import types
import typing

import pytest

from gamesearch.jit import machine_code, watchlist
from gamesearch.jit.objects import set_tables


@pytest.mark.parametrize(
    "name",
    [*machine_code._PYTHON_SYMBOLS, "_Py_HashSecret", "_PySet_Dummy", "PyMem_Malloc", "PyMem_Free"],
)
def test_the_interpreter_exports(name):
    assert ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, name))


def test_the_c_clock_is_perf_counter_in_nanoseconds():
    clock, reading = ctypes.pythonapi[machine_code.CLOCK], ctypes.c_int64()
    clock.restype = ctypes.c_int64
    before = time.perf_counter_ns()
    returned = clock(ctypes.byref(reading))
    now = reading.value if sys.version_info >= (3, 13) else returned
    assert before <= now <= time.perf_counter_ns()


def test_strings_are_hashed_by_siphash13_and_numbers_modulo_a_61_bit_prime():
    facts = sys.hash_info
    assert (facts.algorithm, facts.cutoff) == ("siphash13", 0)
    assert (facts.width, facts.modulus, facts.inf) == (64, 2**61 - 1, 314159)


def test_tuples_and_frozensets_keep_their_hashes():
    assert hash((1, 2)) == -3550055125485641917
    assert hash(frozenset({1, 2})) == -1826646154956904602


def test_an_object_is_hashed_by_its_address():
    thing = object()
    assert hash(thing) == id(thing) >> 4


def test_the_layout_of_a_set():
    assert ctypes.sizeof(set_tables._SetObject) <= set.__basicsize__
    members = {1, 2, 12}
    members.remove(2)
    real = set_tables._SetObject.from_address(id(members))
    assert (real.fill, real.used, real.mask) == (3, 2, 7)
    assert real.table == ctypes.addressof(real.small_table)
    dummy = ctypes.c_ssize_t.in_dll(ctypes.pythonapi, "_PySet_Dummy").value
    assert real.small_table[:6] == [0, 0, id(1), 1, dummy, -1]


def test_a_set_grows_fourfold_when_three_fifths_full():
    members, sizes = set(), {}
    for number in range(80):
        members.add(number)
        sizes.setdefault(set_tables._SetObject.from_address(id(members)).mask + 1, len(members))
    assert sizes == {8: 1, 32: 5, 128: 19, 512: 77}


def test_where_a_list_keeps_its_items():
    items = [object(), object()]
    assert (ctypes.c_size_t * 2).from_address(watchlist._items_pointer(items).value)[:] == [
        *map(id, items)
    ]


class Plain:
    pass


@pytest.mark.parametrize(
    ("bit", "with_it", "without_it"),
    [(5, list, str), (8, functools.partial, Plain), (9, Plain, int), (22, int, Plain)],
    ids=["SEQUENCE", "IMMUTABLETYPE", "HEAPTYPE", "MATCH_SELF"],
)
def test_a_type_flag(bit, with_it, without_it):
    assert (with_it.__flags__ >> bit & 1, without_it.__flags__ >> bit & 1) == (1, 0)


def test_dictoffset_tells_whether_objects_have_a_dict():
    assert Plain.__dictoffset__
    assert not type("Slotted", (), {"__slots__": ("a",)}).__dictoffset__


def test_a_named_tuples_fields_and_methods_can_be_recognised():
    kind = collections.namedtuple("Square", "row column")
    assert isinstance(kind.column, collections._tuplegetter)
    assert kind.column.__reduce__()[1][0] == 1
    assert kind.__new__.__module__ == kind.__new__.__globals__["__name__"] == "namedtuple_Square"
    assert kind._replace.__globals__["__name__"] == "collections"


@pytest.mark.parametrize("name", ["__init__", "__eq__", "__lt__", "__hash__", "__setattr__"])
def test_a_dataclasss_own_method_can_be_recognised(name):
    kind = dataclasses.make_dataclass("Piece", ["side"], frozen=True, order=True)
    code = vars(kind)[name].__code__
    assert (code.co_filename, code.co_qualname) == ("<string>", f"__create_fn__.<locals>.{name}")


def test_a_protocol_is_marked():
    class Sized(typing.Protocol): ...

    class Row(Sized): ...

    assert (vars(Sized)["_is_protocol"], vars(Row)["_is_protocol"]) == (True, False)


def test_the_getters_of_operator_tell_their_arguments():
    assert operator.itemgetter(1, 2).__reduce__()[1] == (1, 2)
    assert operator.attrgetter("a.b").__reduce__()[1] == ("a.b",)
    assert operator.methodcaller("a", 1).__reduce__() == (operator.methodcaller, ("a", 1))


def test_a_mapping_proxy_refers_to_its_mapping_alone():
    table = {1: []}
    (referent,) = gc.get_referents(types.MappingProxyType(table))
    assert referent is table


@pytest.mark.parametrize("decorator", [contextlib.contextmanager, functools.singledispatch])
def test_a_decorators_wrappers_share_their_code(decorator):
    assert decorator(len).__code__ is decorator(abs).__code__ is not decorator.__code__


@pytest.mark.parametrize(
    ("statement", "opname"),
    [
        ("a.b = 1", "STORE_ATTR"),
        ("a[0] = 1", "STORE_SUBSCR"),
        ("global g; g = 1", "STORE_GLOBAL"),
        ("b = 1; return lambda: b", "STORE_DEREF"),
        ("yield from a", "SEND"),
        ("return {a}", "BUILD_SET"),
    ],
)
def test_a_statement_has_its_instruction(statement, opname):
    names = {}
    exec(f"def function(a): {statement}", names)
    assert opname in [step.opname for step in dis.get_instructions(names["function"])]
