"""The file that holds a `Table` or a `Tablebase`. docs/file-format.md describes it."""

import errno
import glob
import json
import os
import secrets
import stat
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import FormatError, OptionError

Path: TypeAlias = str | os.PathLike[str]
Sections: TypeAlias = dict[str, NDArray[Any]]

MAGIC = b"\x89GSRCH\r\n"
VERSION = 1
# Magic, version, the lengths of the header and the body, and their checksums.
_PREAMBLE = struct.Struct("<8sIIQII")
_LONGEST_HEADER = 1 << 24
_TRIAL_BYTES = 1 << 16
_CLASSES = {"table": "Table", "tablebase": "Tablebase"}


def write(path: Path, kind: str, fields: dict[str, Any], sections: Sections) -> None:
    """Write a file whose JSON header has the `fields`, and whose body has the `sections`."""
    parts = [
        np.ascontiguousarray(array, array.dtype.newbyteorder("<")).reshape(-1).view(np.uint8).data
        for array in sections.values()
    ]
    lengths = [[name, len(part)] for name, part in zip(sections, parts, strict=True)]
    header = json.dumps({"kind": kind, **fields, "sections": lengths}).encode()
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    body_length = sum(map(len, parts))
    preamble = _PREAMBLE.pack(
        MAGIC, VERSION, len(header), body_length, zlib.crc32(header), checksum
    )
    with _target_of(path) as target:
        _replace(target, [preamble, header, *parts])


def prepare_to_write(path: Path) -> str:
    """Raise as `write` would, and delete what a killed `write` has left. Return the real path."""
    with _target_of(path) as target:
        for leftover in glob.glob(f"{glob.escape(_temporary_prefix(target))}*.tmp"):
            with suppress(OSError):
                os.unlink(leftover)
        with _written_beside(target, [bytes(_TRIAL_BYTES)]):
            return target


@contextmanager
def _target_of(path: Path) -> Iterator[str]:
    """The file that `path` leads to. An error in the block names `path`."""
    name = _name(path)
    try:
        yield os.path.realpath(name)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, name) from None  # Not the temporary name.


def _replace(target: str, parts: Iterable[bytes | memoryview]) -> None:
    """Write a file beside `target` and rename it, so that a crash leaves the old or the new."""
    with _written_beside(target, parts) as temporary:
        os.replace(temporary, target)


@contextmanager
def _written_beside(target: str, parts: Iterable[bytes | memoryview]) -> Iterator[str]:
    """A temporary file that is safely on the disk, and fit to replace `target`."""
    mode = None
    with suppress(FileNotFoundError):
        mode = os.stat(target).st_mode
    if mode is not None:
        _require_file(target, mode)
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), target)
    temporary = f"{_temporary_prefix(target)}{secrets.token_hex(8)}.tmp"
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                os.chmod(temporary, stat.S_IMODE(mode))
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def _temporary_prefix(target: str) -> str:
    """It has a digest of the name, as the name itself may leave no room for more."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".gamesearch-{zlib.crc32(os.fsencode(name)):08x}-")


@contextmanager
def read(path: Path, kind: str) -> Iterator["Reader"]:
    """Open a file, which must be of this `kind`: "table" or "tablebase"."""
    name = _name(path)
    _require_file(name, os.stat(name).st_mode)
    with open(name, "rb") as stream:
        yield Reader(name, stream, kind)


class Reader:
    """An open file with a sound header. The body is read late, to refuse a wrong file quickly."""

    def __init__(self, name: str, stream: BinaryIO, kind: str) -> None:
        self.name = name
        self._stream = stream
        self._sections: dict[str, memoryview] | None = None
        header_length, header_checksum = self._read_preamble()
        header = stream.read(header_length)
        if zlib.crc32(header) != header_checksum:
            raise self.damaged("its header does not match its checksum")
        with self.parsing("header"):
            self.header: dict[str, Any] = dict(json.loads(header))
            found = _CLASSES[self.header["kind"]]
        if found != _CLASSES[kind]:
            raise FormatError(f"{name} holds a {found}, not a {_CLASSES[kind]}: use {found}.load")

    def _read_preamble(self) -> tuple[int, int]:
        """Check the file's fixed start, and return the header's length and checksum."""
        start = self._stream.read(_PREAMBLE.size)
        if not MAGIC.startswith(start[: len(MAGIC)]):
            raise FormatError(f"{self.name} is not a gamesearch file, or its start is damaged")
        if len(start) < _PREAMBLE.size:
            raise FormatError(f"{self.name} is cut short: it has only {len(start)} bytes")
        _, version, header_length, self._body_length, header_checksum, self._body_checksum = (
            _PREAMBLE.unpack(start)
        )
        if version > VERSION:
            raise FormatError(
                f"{self.name} has format version {version}, which is newer than the version "
                f"{VERSION} that this gamesearch reads. Upgrade gamesearch."
            )
        if version == 0:
            raise self.damaged("its format version is 0")
        size = os.fstat(self._stream.fileno()).st_size
        claimed = _PREAMBLE.size + header_length + self._body_length
        if size < claimed:
            raise FormatError(
                f"{self.name} is cut short or damaged: it claims a size of {claimed:,} bytes, "
                f"and has {size:,}"
            )
        if size > claimed:
            raise self.damaged(f"it claims a size of {claimed:,} bytes, and has {size:,}")
        if header_length > _LONGEST_HEADER:
            raise self.damaged(f"it claims a header of {header_length:,} bytes")
        return header_length, header_checksum

    def section(self, name: str, dtype: str, count: int | None = None) -> NDArray[Any]:
        """The section as an array, which must have `count` items if that is given."""
        if self._sections is None:
            self._sections = self._read_body()
        with self.parsing(f"section {name!r}"):
            array = np.frombuffer(self._sections[name], dtype)
        if count is not None and len(array) != count:
            raise self.damaged(f"it claims a size of {count:,} {name}, and has {len(array):,}")
        return array

    def _read_body(self) -> dict[str, memoryview]:
        with self.parsing("list of sections"):
            lengths = [(str(name), int(length)) for name, length in self.header["sections"]]
        sizes = [length for _, length in lengths]
        if sum(sizes) != self._body_length or min(sizes, default=0) < 0:
            raise self.damaged(
                f"its sections claim a size of {sum(sizes):,} bytes, and have {self._body_length:,}"
            )
        sections, checksum = {}, 0
        for name, length in lengths:
            sections[name] = memoryview(self._stream.read(length))
            checksum = zlib.crc32(sections[name], checksum)
        if checksum != self._body_checksum:
            raise self.damaged("its entries do not match their checksum")
        return sections

    @contextmanager
    def parsing(self, part: str) -> Iterator[None]:
        """Report any error from decoding this `part` of the file as damage."""
        try:
            yield
        except FormatError:
            raise
        except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
            raise self.damaged(f"its {part} cannot be understood") from None

    def damaged(self, cause: str) -> FormatError:
        return FormatError(f"{self.name} is damaged: {cause}")


def _name(path: Path) -> str:
    try:
        return os.fsdecode(path)
    except TypeError:
        raise OptionError(f"path must be the name of a file, not {path!r}") from None


def _require_file(name: str, mode: int) -> None:
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "Not a regular file", name)
