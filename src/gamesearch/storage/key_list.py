"""The keys of a file's entries, which are also the index of a `Tablebase`."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gamesearch.errors import GameError
from gamesearch.kernel.keys import width_of
from gamesearch.kernel.shape import Shape
from gamesearch.storage import plain
from gamesearch.storage.file import Reader, Sections

_WIDEST_KEY = 1 << 20


@dataclass(frozen=True)
class KeyList:
    """One key for each entry: first those that pack into words, sorted, and then the others."""

    shape: Shape | None
    words: NDArray[np.int64]
    """One row for each word of a key, and one column for each packed key."""
    objects: list[Hashable]

    def __len__(self) -> int:
        return int(self.words.shape[1]) + len(self.objects)

    def fields(self) -> dict[str, Any]:
        """What the file's header says of the keys."""
        shape = plain.encode_shape(self.shape) if self.shape else None
        return {"key_shape": shape, "entries": len(self)}

    def sections(self) -> Sections:
        try:
            objects = plain.text(tuple(self.objects)).encode()
        except plain.NotPlain as error:
            raise unsavable(error) from None
        return {"words": self.words, "objects": np.frombuffer(objects, np.uint8)}

    @classmethod
    def read(cls, file: Reader) -> Self:
        with file.parsing("list of keys"):
            data, entries = file.header["key_shape"], int(file.header["entries"])
            shape = None if data is None else plain.decode_shape(data)
            width = width_of(shape)
            if width > _WIDEST_KEY:
                raise file.damaged(f"it claims a size of {8 * width:,} bytes for each key")
            objects = json.loads(file.section("objects", "u1").tobytes())
            words = file.section("words", "<i8").reshape(width, -1)
            keys = cls(shape, words, [plain.decode(key) for key in objects])
        if len(keys) != entries:
            raise file.damaged(f"it claims a size of {entries:,} entries, and has {len(keys):,}")
        if shape is None and words.size:
            raise file.damaged("its keys have no shape")
        return keys


def unsavable(error: plain.NotPlain) -> GameError:
    return GameError(
        f"Only keys made of plain data can be saved, and this game's keys hold {error}. Give it "
        "a `key(state)` method that returns numbers, strings, bytes, None, tuples or frozensets."
    )
