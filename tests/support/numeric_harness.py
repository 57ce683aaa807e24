"""Many functions on the numeric route in one compile, each compared with Python."""

import ctypes
import struct
import warnings
from array import array

from llvmlite import ir

from gamesearch.jit import machine_code
from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.machine_code import ENTRY, HEADER_WORDS, MachineCode
from gamesearch.jit.numeric.exact import forms, objects
from gamesearch.jit.numeric.exact.code import Code, Fails, blank
from gamesearch.jit.numeric.exact.forms import DOUBLE, WORD
from gamesearch.jit.numeric.members import RuleFunctions
from gamesearch.jit.numeric.reads import ReadLog
from gamesearch.jit.shapes import classes_in
from gamesearch.kernel.shape import INT, shape_of

HANDED_OVER = "handed over"


class Answer(ctypes.Structure):
    _fields_ = (("words", ctypes.c_int64 * 4096),)


class Batch:
    """Functions whose arguments are all of the types that `example` has."""

    def __init__(self, functions, example, *, variable=False):
        """With `variable`, the numbers that they read are passed at run time."""
        self.refused, self._results = {}, {}
        self._takes = forms.Tuple(tuple(forms.common_form([each]) for each in example))
        self._roots = [*functions, *classes_in(shape_of(tuple(example)) or INT)]
        self._functions = RuleFunctions(self._roots, {}, variable)
        for place in range(len(functions), len(self._roots)):
            self._functions.root(self._functions.scratch(), place)
        for function in functions:
            self._try(function)
        self._log = ReadLog(self._roots)
        assert not any(self._log.differences(self._functions.reads))
        self._add_entry()
        self._code = MachineCode(machine_code.object_code(self._functions.linked()))

    def _try(self, function):
        try:
            value = self._call(self._functions.scratch(), function, blank(self._takes))
            self._results[function] = value.form
        except Fails:
            pass
        except Unsuitable as error:
            self.refused[function] = error

    def _call(self, code, function, arguments):
        callee = self._functions.root(code, self._roots.index(function))
        return objects.call(code, callee, arguments.items, {})

    def _add_entry(self):
        kind = ir.FunctionType(ir.IntType(32), [forms.ADDRESS] * 2)
        entry = ir.Function(self._functions.module, kind, ENTRY)
        builder = ir.IRBuilder(entry.append_basic_block())
        answer, words = entry.args
        data = builder.inttoptr(WORD(self._log.words.buffer_info()[0]), forms.ADDRESS)
        code = Code(self._functions, builder, entry.append_basic_block(), data)
        with builder.goto_block(code.failure):
            builder.store(WORD(-1), words)
            builder.ret(kind.return_type(0))
        arguments = code.load(self._takes, code.at(words, HEADER_WORDS))
        switch = builder.switch(builder.load(words), code.failure)
        for number, function in enumerate(self._results):
            builder.position_at_end(entry.append_basic_block())
            switch.add_case(WORD(number), builder.block)
            code.store(self._call(code, function, arguments), answer)
            builder.ret(kind.return_type(0))

    def run(self, function, *arguments):
        if function not in self._results:
            return HANDED_OVER
        answer, number = Answer(), list(self._results).index(function)
        words = array("q", (number, 0, *_words(arguments)))
        self._code.entry(ctypes.addressof(answer), words.buffer_info()[0])
        if words[0] < 0:
            return HANDED_OVER
        value = _read(self._results[function], iter(answer.words))
        return HANDED_OVER if HANDED_OVER in repr(value) else value

    def compare(self, function, *arguments):
        """Whether the compiled function gave an answer. If it did, it must be Python's."""
        compiled = self.run(function, *arguments)
        if compiled is HANDED_OVER:
            return False
        try:
            with warnings.catch_warnings(action="ignore"):
                python = function(*arguments)
        except Exception as error:
            python = error
        # `repr` tells 1 from 1.0 and True, and 0.0 from -0.0.
        assert repr(compiled) == repr(python), f"{function}{arguments}: {compiled} for {python!r}"
        return True


def _words(value):
    if isinstance(value, tuple):
        return tuple(word for item in value for word in _words(item))
    return struct.unpack("q", struct.pack("d" if isinstance(value, float) else "q", value))


def _read(form, words):
    if isinstance(form, forms.Known):
        return form.value
    if isinstance(form, forms.Tuple):
        return tuple.__new__(form.kind, [_read(item, words) for item in form.items])
    if isinstance(form, forms.Either):
        chosen = next(words)
        return [_read(option, words) for option in form.options][chosen]
    word, *flags = (next(words) for _ in form.parts)
    if form == forms.WIDE and flags[0]:  # A kernel would not be given it.
        return HANDED_OVER
    if form.parts == (DOUBLE,):
        return struct.unpack("d", struct.pack("q", word))[0]
    return bool(word) if form == forms.BOOL else word
