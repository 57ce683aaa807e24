"""Writing LLVM IR as text, which is many times quicker than llvmlite's builder."""

import re
from collections.abc import Iterable
from itertools import count

OUTCOME = "{i64, i1}"
"""What every function returns: a word, and whether it failed."""

_SYMBOL = re.compile(r'@"[^"]+"')
_RETURN = (
    f"%half = insertvalue {OUTCOME} poison, i64 %word, 0",
    f"%outcome = insertvalue {OUTCOME} %half, i1 %failed, 1",
    f"ret {OUTCOME} %outcome",
)
# LLVM does not see through a pair at a join, so a function that is always inlined sets a flag.
_INLINE_RETURN = ("store i1 %failed, ptr %flag", "ret i64 %word")
_WEIGHTS = {0: "", -1: ", !prof !0", 1: ', !prof !{!"branch_weights", i32 200, i32 1}'}
# LLVM moves work out of a loop's rare branches, and only moves it back if it has a profile.
_PROFILED = '!prof !{!"function_entry_count", i64 1000}'
# Loads of these cannot be changed by stores to the others, which lets LLVM keep them in registers.
_APART = ("header", "length", "at", "item")
_METADATA = [
    '!0 = !{!"branch_weights", i32 1, i32 2000}',
    '!1 = !{!"objects"}',
    *(f'!{2 + 2 * n} = !{{!"{name}", !1, i64 0}}' for n, name in enumerate(_APART)),
    *(f"!{3 + 2 * n} = !{{!{2 + 2 * n}, !{2 + 2 * n}, i64 0}}" for n in range(len(_APART))),
]


def alias_tag(name: str) -> str:
    """The metadata for type-based alias analysis of a load or a store of this field."""
    return f", !tbaa !{3 + 2 * _APART.index(name)}" if name in _APART else ""


def parameter_list(count: int) -> str:
    return ", ".join(["ptr noalias %context", "i64 %depth", *(f"i64 %a{n}" for n in range(count))])


class Code:
    """The body of one function. Values pass between blocks through slots."""

    def __init__(self) -> None:
        self.prologue = ["%callee_failed = alloca i1"]
        self._numbers = count()
        self._exits: list[tuple[str, str, str]] = []
        self._blocks: dict[str, list[str]] = {}
        self.first = self.label()
        self.block: str | None = self.first
        """The block being written; `None` after a jump."""

    def label(self) -> str:
        name = f"b{next(self._numbers)}"
        self._blocks[name] = []
        return name

    def has_instructions(self, label: str) -> bool:
        return bool(self._blocks[label])

    def register(self) -> str:
        return f"%v{next(self._numbers)}"

    def do(self, instruction: str) -> None:
        if self.block is None:
            self.block = self.label()  # Nothing leads here.
        self._blocks[self.block].append(instruction)

    def emit(self, instruction: str) -> str:
        result = self.register()
        self.do(f"{result} = {instruction}")
        return result

    def end(self, instruction: str) -> None:
        self.do(instruction)
        self.block = None

    def jump(self, label: str) -> None:
        if self.block is not None:
            self.end(f"br label %{label}")

    def start(self, label: str) -> None:
        """Go on in a block, falling into it from the current one."""
        self.jump(label)
        self.block = label

    def branch(self, condition: str, yes: str, no: str, odds: int = 0) -> None:
        """`odds` is 1 if the condition is nearly always true, and -1 if nearly never."""
        self.end(f"br i1 {condition}, label %{yes}, label %{no}{_WEIGHTS[odds]}")

    def leave_if(self, condition: str, label: str, *, unlikely: bool = False) -> None:
        rest = self.label()
        self.branch(condition, label, rest, -unlikely)
        self.block = rest

    def switch(
        self, word: str, default: str, cases: dict[int, str], *, is_default_rare: bool = False
    ) -> None:
        table = " ".join(f"i64 {number}, label %{label}" for number, label in cases.items())
        weights = f', !prof !{{!"branch_weights", i32 1{", i32 200" * len(cases)}}}'
        self.end(f"switch i64 {word}, label %{default} [{table}]{weights * is_default_rare}")

    def slot(self) -> str:
        place = self.register()
        self.prologue += [f"{place} = alloca i64", f"store i64 0, ptr {place}"]
        return place

    def load(self, place: str) -> str:
        return self.emit(f"load i64, ptr {place}")

    def store(self, word: str, place: str) -> None:
        self.do(f"store i64 {word}, ptr {place}")

    def succeed(self, word: str) -> None:
        self._leave(word, "false")

    def fail(self) -> None:
        self._leave("poison", "true")

    def _leave(self, word: str, has_failed: str) -> None:
        self.do("br label %leave")
        self._exits.append((word, has_failed, str(self.block)))
        self.block = None

    def definition(self, heading: str, is_inline: bool = False) -> str:
        lines = [f"{heading} {_PROFILED} {{", *self.prologue, f"br label %{self.first}"]
        for label, instructions in self._blocks.items():
            lines += [f"{label}:", *(instructions or ["unreachable"])]
        if self._exits:
            words = ", ".join(f"[{word}, %{block}]" for word, _, block in self._exits)
            flags = ", ".join(f"[{flag}, %{block}]" for _, flag, block in self._exits)
            lines += [
                "leave:",
                f"%word = phi i64 {words}",
                f"%failed = phi i1 {flags}",
            ]
            lines += _INLINE_RETURN if is_inline else _RETURN
        return "\n".join([*lines, "}"])


class Module:
    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}
        self.declarations: dict[str, str] = {}
        self._strings: dict[str, str] = {}

    def string(self, text: str) -> str:
        """The global that holds a C string."""
        if text not in self._strings:
            name, data = f"@text{len(self._strings)}", text.encode(errors="replace") + b"\0"
            escaped = "".join(f"\\{byte:02X}" for byte in data)
            self.declarations[name] = f'{name} = private constant [{len(data)} x i8] c"{escaped}"'
            self._strings[text] = name
        return self._strings[text]

    def text_for(self, roots: Iterable[str]) -> str:
        """A module that has only these functions, and all that they reach."""
        reached: dict[str, str] = {}
        pending = list(roots)
        while pending:
            if (symbol := pending.pop()) in self.definitions and symbol not in reached:
                reached[symbol] = self.definitions[symbol]
                pending += _SYMBOL.findall(reached[symbol])
        used = (text for symbol, text in self.definitions.items() if symbol in reached)
        return "\n".join([*self.declarations.values(), *used, *_METADATA])
