"""Many functions on the numeric route in one compile, each compared with Python."""

import ctypes
import struct
import warnings

from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock

from gamesearch.jit.handover import Unsuitable
from gamesearch.jit.machine_code import ENTRY, HEADER_WORDS, MachineCode
from gamesearch.jit.numeric.build import link
from gamesearch.jit.numeric.exact import forms, objects
from gamesearch.jit.numeric.exact.code import Code, Fails, blank, known, split
from gamesearch.jit.numeric.exact.forms import BIT, DOUBLE, WORD
from gamesearch.jit.numeric.exact.functions import Functions
from gamesearch.jit.numeric.runtime import start_runtime
from gamesearch.jit.numeric.session import Session

HANDED_OVER = "handed over"


class Answer(ctypes.Structure):
    _fields_ = (("words", ctypes.c_int64 * 4096),)


class Batch:
    """Functions whose arguments are all of the types that `example` has."""

    def __init__(self, functions, example):
        self.refused, self._results = {}, {}
        self._takes = [forms.common_form([each]) for each in example]
        start_runtime()
        with global_compiler_lock:
            session = Session(None)
            self._functions = Functions(session.target, session.new_unit)
            for function in functions:
                self._try(function)
            self._code = MachineCode(link(self._entry(session.new_unit())))

    def _try(self, function):
        try:
            value = self._call(self._functions.draft(), function, map(blank, self._takes))
            self._results[function] = value.form
        except Fails:
            pass
        except Unsuitable as error:
            self.refused[function] = error

    def _call(self, code, function, arguments):
        return objects.call(code, known(function), list(arguments), {})

    def _entry(self, unit):
        module = unit.create_ir_module(ENTRY)
        kind = ir.FunctionType(ir.IntType(32), [forms.ADDRESS] * 2)
        entry = ir.Function(module, kind, ENTRY)
        builder = ir.IRBuilder(entry.append_basic_block())
        answer, words = entry.args
        code = Code(self._functions, builder, entry.append_basic_block())
        with builder.goto_block(code.failure):
            builder.store(WORD(-1), words)
            builder.ret(kind.return_type(0))
        scalars = []
        for place, part in enumerate(forms.Tuple(tuple(self._takes)).parts, HEADER_WORDS):
            word = builder.load(builder.gep(words, [WORD(place)]))
            scalars.append((builder.trunc if part == BIT else builder.bitcast)(word, part))
        switch = builder.switch(builder.load(words), code.failure)
        for number, function in enumerate(self._results):
            builder.position_at_end(entry.append_basic_block())
            switch.add_case(WORD(number), builder.block)
            value = self._call(code, function, split(self._takes, scalars))
            for place, part in enumerate(value.parts):
                to_word = {BIT: builder.zext, forms.ADDRESS: builder.ptrtoint}.get(part.type)
                word = (to_word or builder.bitcast)(part, WORD)
                builder.store(word, builder.gep(answer, [WORD(place)]))
            builder.ret(kind.return_type(0))
        for library in code.libraries:
            unit.add_linking_library(library)
        unit.add_ir_module(module)
        return unit

    def run(self, function, *arguments):
        if function not in self._results:
            return HANDED_OVER
        answer, number = Answer(), list(self._results).index(function)
        if self._code.call(answer, number, _words(arguments), 0) < 0:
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
