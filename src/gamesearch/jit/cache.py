"""Object code on disk. A file that cannot be read or written only costs a compile."""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from gamesearch.jit.machine_code import ObjectCode, processor

_MOST_FILES = 2000
_SUFFIX = ".kernel"


def folder() -> Path:
    if chosen := os.environ.get("GAMESEARCH_CACHE_DIR"):
        return Path(chosen)
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(home or Path.home() / ".cache", "gamesearch")


def name_for(*facts: str) -> str:
    """The name of the code that is built from `facts` by this compiler for this machine."""
    return hashlib.sha256(repr((_toolchain(), facts)).encode()).hexdigest()


def load(name: str) -> ObjectCode | None:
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
    imports, _, data = body.partition(b"\n")
    return ObjectCode(data, tuple(imports.decode().split()), reusable=True)


def store(name: str, code: ObjectCode) -> None:
    if not code.reusable:
        return
    body = " ".join(code.imports).encode() + b"\n" + code.data
    with suppress(OSError, RuntimeError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # Another process sees the whole file or none of it.
        handle, draft = tempfile.mkstemp(_SUFFIX, dir=folder())
        with open(handle, "wb") as file:
            file.write(_checksum(name, body) + body)
        os.replace(draft, folder() / f"{name}{_SUFFIX}")
        _drop_least_used()


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + body).digest()


def _drop_least_used() -> None:
    files = list(folder().glob(f"*{_SUFFIX}"))
    if len(files) > _MOST_FILES:
        for path in sorted(files, key=lambda path: path.stat().st_mtime)[: -_MOST_FILES // 2]:
            path.unlink(missing_ok=True)


@cache
def _toolchain() -> str:
    here = Path(__file__).parent
    digest = hashlib.sha256()
    # The object route names its code by its own sources, or by its IR.
    sources = [*here.glob("*.py"), *(here / "numeric").rglob("*.py")]
    for path in sorted([*sources, *(here.parent / "_portable").glob("*.py")]):
        digest.update(path.read_bytes())
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    versions = [version(package) for package in ("numba", "llvmlite", "numpy")]
    return repr((digest.hexdigest(), sys.version, versions, processor(), settings))
