"""Compiled code on disk and in memory, within a bound in bytes.

A file that cannot be read or written only costs a compile.
"""

import hashlib
import os
import sys
import tempfile
from collections import OrderedDict
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Generic, TypeVar

from gamesearch.jit.machine_code import ObjectCode, processor
from gamesearch.kernel.threads import MEGABYTE

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


_MOST_BYTES = 256 * MEGABYTE
_BLOCK_BYTES = 4096
_SUFFIX = ".kernel"


class LruCache(Generic[_Key, _Value]):
    """A cache of bounded size, which threads may share without a lock.

    It forgets the least recently used values, but always keeps the newest.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[_Key, tuple[_Value, int]] = OrderedDict()

    def get(self, key: _Key) -> _Value | None:
        try:
            self._entries.move_to_end(key)
            return self._entries[key][0]
        except KeyError:
            return None

    def keep(self, key: _Key, value: _Value, size: int) -> _Value:
        """Store a value that takes `size` bytes, and return it."""
        self.pop(key)
        self._entries[key] = value, size
        entries = self._listed()
        excess = sum(size for _, (_, size) in entries) - self._most_bytes
        for oldest, (_, size) in entries[:-1]:
            if excess > 0:
                self.pop(oldest)
                excess -= size
        return value

    def pop(self, key: _Key) -> _Value | None:
        return self._entries.pop(key, (None, 0))[0]

    def items(self) -> list[tuple[_Key, _Value]]:
        """The most recently used come first."""
        return [(key, value) for key, (value, _) in reversed(self._listed())]

    def _listed(self) -> list[tuple[_Key, tuple[_Value, int]]]:
        while True:
            with suppress(RuntimeError, KeyError):  # Another thread has changed it meanwhile.
                return list(self._entries.items())


def folder() -> Path:
    if chosen := os.environ.get("GAMESEARCH_CACHE_DIR"):
        return Path(chosen)
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache", "gamesearch")


def name_for(*facts: str) -> str:
    """The name of the code that is built from `facts` by this compiler for this machine."""
    return hashlib.sha256(repr((_toolchain(), facts)).encode()).hexdigest()


def load(name: str) -> ObjectCode | None:
    body = read(name)
    if body is None:
        return None
    imports, _, data = body.partition(b"\n")
    return ObjectCode(data, tuple(imports.decode().split()))


def store(name: str, code: ObjectCode) -> None:
    write(name, " ".join(code.imports).encode() + b"\n" + code.data)


def read(name: str) -> bytes | None:
    """The stored bytes, or `None` if the file is missing or damaged."""
    try:
        path = folder() / f"{name}{_SUFFIX}"
        content = path.read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, body = content[:32], content[32:]
    if checksum != _checksum(name, body):
        return None
    with suppress(OSError):
        os.utime(path)
    return body


def write(name: str, body: bytes) -> None:
    if len(body) > _MOST_BYTES // 4:
        return
    with suppress(OSError, RuntimeError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # Another process sees the whole file or none of it.
        handle, temporary = tempfile.mkstemp(_SUFFIX, dir=folder())
        with open(handle, "wb") as file:
            file.write(_checksum(name, body) + body)
        os.replace(temporary, folder() / f"{name}{_SUFFIX}")
        _drop_least_used()


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).digest()


def _drop_least_used() -> None:
    files = []
    for path in folder().glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # Another process may be doing the same.
            status = path.stat()
            files.append((status.st_mtime, status.st_size + _BLOCK_BYTES, path))
    total = sum(size for _, size, _ in files)
    for _, size, path in sorted(files):
        if total > _MOST_BYTES:
            path.unlink(missing_ok=True)
            total -= size


@cache
def _toolchain() -> str:
    """A digest of the compiler's source, its libraries, its settings and the processor."""
    here = Path(__file__).parent
    digest = hashlib.sha256()
    # The object route names its code by its own sources, or by its IR.
    sources = [*here.glob("*.py"), *(here / "numeric").rglob("*.py")]
    for path in sorted([*sources, here.parent / "bits.py", *(here.parent / "kernel").glob("*.py")]):
        digest.update(path.read_bytes())
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    versions = [version(package) for package in ("numba", "llvmlite", "numpy")]
    digest.update(repr((sys.version, versions, processor(), settings)).encode())
    return digest.hexdigest()
