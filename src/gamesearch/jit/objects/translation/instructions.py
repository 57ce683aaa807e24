"""The machine instructions that the runtime may ask for by name.

Each has the kinds of its operands, the kind of its result, and its IR. In that, `{0}` is an
operand, `{p0}` is the same as a pointer, and `%_` is the value of the line before.
"""

import re
from typing import NamedTuple

from gamesearch.jit.objects.runtime.layout import SLACK_WORDS
from gamesearch.jit.objects.translation.ir import Code, Module
from gamesearch.jit.objects.translation.operands import Kind

_BLOCK = f"<{SLACK_WORDS} x i64>"
_EIGHT = "<8 x i64>"


class Instruction(NamedTuple):
    operands: tuple[Kind, ...]
    result: Kind | None
    lines: str
    declaration: str = ""


def _intrinsic(name: str, kind: Kind, count: int, extra: str = "") -> Instruction:
    word, suffix = ("double", "f64") if kind is float else ("i64", "i64")
    operands = ", ".join(f"{word} {{{place}}}" for place in range(count))
    return Instruction(
        (kind,) * count, kind, f"call {word} @llvm.{name}.{suffix}({operands}{extra})"
    )


def _overflows(name: str) -> Instruction:
    call = f"call {{{{i64, i1}}}} @llvm.s{name}.with.overflow.i64(i64 {{0}}, i64 {{1}})"
    return Instruction((int, int), bool, call + "; extractvalue {{i64, i1}} %_, 1")


def _on_eight_words(test: str) -> Instruction:
    """Test each of the eight words at an address against one word, and give a bit for each."""
    lines = (
        f"insertelement {_EIGHT} poison, i64 {{1}}, i64 0",
        f"shufflevector {_EIGHT} %_, {_EIGHT} poison, <8 x i32> zeroinitializer",
        f"load {_EIGHT}, ptr {{p0}}, align 8",
        test,
        "bitcast <8 x i1> %_ to i8",
        "zext i8 %_ to i64",
    )
    return Instruction((int, int), int, "; ".join(lines))


INSTRUCTIONS = {
    "assume": Instruction((bool,), None, "call void @llvm.assume(i1 {0})"),
    "below": Instruction((int, int), bool, "icmp ult i64 {0}, {1}"),
    "shift_down": Instruction((int, int), int, "lshr i64 {0}, {1}"),
    "divide_unsigned": Instruction((int, int), int, "udiv i64 {0}, {1}"),
    "rest_unsigned": Instruction((int, int), int, "urem i64 {0}, {1}"),
    "funnel_left": _intrinsic("fshl", int, 3),
    "funnel_right": _intrinsic("fshr", int, 3),
    "swap_bytes": _intrinsic("bswap", int, 1),
    "ones": _intrinsic("ctpop", int, 1),
    "leading_zeros": _intrinsic("ctlz", int, 1, ", i1 false"),
    "trailing_zeros": _intrinsic("cttz", int, 1, ", i1 false"),
    **{f"{name}_overflows": _overflows(name) for name in ("add", "sub", "mul")},
    "multiply_high": Instruction(
        (int, int),
        int,
        "zext i64 {0} to i128; zext i64 {1} to i128; mul i128 %_, %__; lshr i128 %_, 64; "
        "trunc i128 %_ to i64",
    ),
    "to_float": Instruction((int,), float, "sitofp i64 {0} to double"),
    "unsigned_to_float": Instruction((int,), float, "uitofp i64 {0} to double"),
    "to_int": Instruction((float,), int, "call i64 @llvm.fptosi.sat.i64.f64(double {0})"),
    "single": Instruction((float,), float, "fptrunc double {0} to float; fpext float %_ to double"),
    "single_bits": Instruction(
        (float,), int, "fptrunc double {0} to float; bitcast float %_ to i32; zext i32 %_ to i64"
    ),
    "single_of_bits": Instruction(
        (int,), float, "trunc i64 {0} to i32; bitcast i32 %_ to float; fpext float %_ to double"
    ),
    "abs": _intrinsic("fabs", float, 1),
    **{name: _intrinsic(name, float, 1) for name in ("floor", "ceil", "rint", "sqrt")},
    "move": Instruction(
        (int, int, int),
        None,
        "call void @llvm.memmove.p0.p0.i64(ptr {p0}, ptr {p1}, i64 {2}, i1 false)",
    ),
    "move_block": Instruction(
        (int, int),
        None,
        f"load {_BLOCK}, ptr {{p1}}, align 1; store {_BLOCK} %_, ptr {{p0}}, align 1",
    ),
    "words_equal": _on_eight_words(f"icmp eq {_EIGHT} %_, %__"),
    "words_less": _on_eight_words(f"icmp slt {_EIGHT} %_, %__"),
    "words_lacking": _on_eight_words(f"and {_EIGHT} %_, %__; icmp eq {_EIGHT} %_, zeroinitializer"),
    "clear": Instruction(
        (int, int), None, "call void @llvm.memset.p0.i64(ptr {p0}, i8 0, i64 {1}, i1 false)"
    ),
    "unaligned_word": Instruction((int,), int, "load i64, ptr {p0}, align 1"),
    "store_unaligned": Instruction((int, int), None, "store i64 {1}, ptr {p0}, align 1"),
    "swap_if": Instruction(
        (int, int, int),
        bool,
        "cmpxchg ptr {p0}, i64 {1}, i64 {2} acquire monotonic; extractvalue {{i64, i1}} %_, 1",
    ),
    "release": Instruction((int, int), None, "store atomic i64 {1}, ptr {p0} release, align 8"),
    "context": Instruction((), int, "ptrtoint ptr %context to i64"),
    "stack": Instruction((), int, "call ptr @llvm.stacksave.p0(); ptrtoint ptr %_ to i64"),
    "print_float": Instruction(
        (int, int, int, float),
        int,
        "trunc i64 {2} to i32; "
        "call i32 (ptr, i64, ptr, ...) @snprintf(ptr {p0}, i64 {1}, ptr {fixed}, "
        "i32 %_, double {3}); "
        "sext i32 %_ to i64",
        "declare i32 @snprintf(ptr, i64, ptr, ...)",
    ),
    "read_float": Instruction(
        (int,), float, "call double @strtod(ptr {p0}, ptr null)", "declare double @strtod(ptr, ptr)"
    ),
}


def emit(instruction: Instruction, operands: list[str], code: Code, module: Module) -> str:
    names = {
        f"p{place}": code.emit(f"inttoptr i64 {operands[int(place)]} to ptr")
        for place in re.findall(r"{p(\d)}", instruction.lines)
    }
    if instruction.declaration:
        module.declarations[instruction.declaration] = instruction.declaration
        names["fixed"] = module.string("%.*f")
    results = ["", ""]
    for line in instruction.lines.format(*operands, **names).split("; "):
        line = line.replace("%__", results[-2]).replace("%_", results[-1])
        if line.startswith(("store", "call void")):
            code.do(line)
        else:
            results.append(code.emit(line))
    return results[-1]
