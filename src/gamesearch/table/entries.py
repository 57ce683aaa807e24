"""A table's entries apart from its buckets: the form in which they are saved."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gamesearch.kernel.keys import KeyNumbers, are_serials, width_of
from gamesearch.kernel.shape import Shape
from gamesearch.storage.file import Reader, Sections
from gamesearch.storage.key_list import KeyList
from gamesearch.table.tags import EXACT, HINTED, PROVEN, SELECTIVE, depth_of, work_of
from gamesearch.table.view import HEADER, WAYS, TableView, bucket_words

# The flags, the depth and the work. The move is an index, which a harmless edit can make wrong.
_SAVED_BITS = 0x1F00_7FFF
_BUCKETS_AT_ONCE = 1 << 16

# The helpers of `tags.py` are plain arithmetic, so they work on whole arrays too.
_depths: Any = depth_of
_works: Any = work_of


@dataclass(frozen=True)
class Entries:
    """Parallel arrays, in which entries with the same key lie together, the deepest first."""

    keys: KeyList
    values: NDArray[np.float64]
    tags: NDArray[np.uint32]

    @classmethod
    def gather(
        cls, memory: NDArray[np.int64], shape: Shape | None, numbers: KeyNumbers | None
    ) -> Self:
        """Copy the entries out of a table's memory, less those whose keys were forgotten."""
        width = width_of(shape)
        cells, tags = _occupied(memory.reshape(-1, bucket_words(width)), width)
        order = np.lexsort((~_depths(tags), *cells.T[width - 1 :: -1]))
        packed, objects, numbered = order, [], []
        if numbers:
            is_serial = are_serials(cells[order, 0])
            known = numbers.keys_by_number()
            packed, serials = order[~is_serial], order[is_serial]
            for row, number in zip(serials.tolist(), cells[serials, 0].tolist(), strict=True):
                if number in known:
                    objects.append(known[number])
                    numbered.append(row)
        order = np.concatenate((packed, np.array(numbered, np.intp)))
        keys = KeyList(shape, cells[packed, :width].T, objects)
        return cls(keys, cells[order, width].view(np.float64), tags[order] & np.uint32(_SAVED_BITS))

    def scatter(self, memory: NDArray[np.int64], numbers: KeyNumbers | None, hints: bool) -> None:
        """Put the entries where `TableView` looks for them. A full bucket keeps the costliest.

        Without `hints`, the estimates that rest on the game's hints are left out.
        """
        words, width = self.keys.words, width_of(self.keys.shape)
        wanted = np.full(len(self.tags), hints) | (self.tags & (HINTED | PROVEN) != HINTED)
        if numbers:
            wanted[: words.shape[1]] &= ~are_serials(words[0])
            serials = np.zeros((width, len(self.keys.objects)), np.int64)
            # The costliest come last, so that they are not forgotten if the keys do not all fit.
            places = np.argsort(_works(self.tags[words.shape[1] :]), kind="stable")
            serials[0, places] = [numbers.number(self.keys.objects[i]) for i in places.tolist()]
            words = np.concatenate((words, serials), axis=1)
        words, values, tags = words[:, wanted], self.values[wanted], self.tags[wanted]

        # The first entry of each key goes to its primary bucket, which depth 0 selects.
        depths = _depths(tags).astype(np.uint64)
        depths[:1] = 0
        depths[1:] *= (words[:, 1:] == words[:, :-1]).all(axis=0)
        view: Any = TableView()
        view.point_at(memory, width)
        starts = view.bucket(tuple(words.astype(np.uint64)), depths).astype(np.int64)

        order = np.lexsort((~_works(tags), starts))
        starts = starts[order]
        ways = np.arange(len(starts)) - np.searchsorted(starts, starts)
        order, starts, ways = (column[ways < WAYS] for column in (order, starts, ways))
        cells = starts + HEADER + ways * (width + 1)
        for offset, row in enumerate(words):
            memory[cells + offset] = row[order]
        memory.view(np.float64)[cells + width] = values[order]
        memory.view(np.uint32)[2 * starts + 1 + ways] = tags[order]

    def sections(self) -> Sections:
        return {**self.keys.sections(), "values": self.values, "tags": self.tags}

    @classmethod
    def read(cls, file: Reader) -> Self:
        keys = KeyList.read(file)
        values = file.section("values", "<f8", len(keys))
        tags = file.section("tags", "<u4", len(keys))
        if not (~np.isnan(values) & (tags & EXACT != 0) & (tags & _SAVED_BITS == tags)).all():
            raise file.damaged("it has an entry that no search can have made")
        return cls(keys, values, tags)


def _occupied(
    buckets: NDArray[np.int64], width: int
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """Each entry's key and value, and its tag. The seqlocks show any that is half written."""
    cells, tags = [], []
    for start in range(0, len(buckets), _BUCKETS_AT_ONCE):
        live = buckets[start : start + _BUCKETS_AT_ONCE]
        sequences = live.view(np.uint32)[:, :1].copy()
        copy = live.copy()
        is_intact = (sequences % 2 == 0) & (sequences == live.view(np.uint32)[:, :1])
        ways = copy.view(np.uint32)[:, 1 : 1 + WAYS]
        # A file has no room for the flag that tells a selective search's entries from others.
        used = (ways != 0) & (ways & SELECTIVE == 0) & is_intact
        cells.append(copy[:, HEADER:].reshape(-1, WAYS, width + 1)[used])
        tags.append(ways[used])
    return np.concatenate(cells), np.concatenate(tags)
