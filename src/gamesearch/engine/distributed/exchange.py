"""Passing the costliest table entries between workers, so that few large subtrees are repeated.

A worker's answer has the entries that it has newly made. The coordinator numbers each such batch,
and sends with every job the batches that the job's worker has not had yet.
"""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamesearch.kernel.keys import are_serials
from gamesearch.storage import plain
from gamesearch.table.buckets import Buckets
from gamesearch.table.tags import PROVEN, SELECTIVE, TO_THE_END, age_of, depth_of, with_age, work_of
from gamesearch.table.view import HEADER, WAYS, TableView, bucket_words

# `solve` has no other use for this flag. In a worker's table it marks what the others know too.
_SHARED = SELECTIVE
_WORK_SHIFT = 24
_BUCKETS_AT_ONCE = 1 << 13
_MOST_IN_BATCH = 1 << 17
_MOST_IN_LOG = 1 << 18

# The helpers of `tags.py` are plain arithmetic, so they work on whole arrays too.
_ages: Any = age_of
_depths: Any = depth_of
_works: Any = work_of
_with_age: Any = with_age


class Batch(NamedTuple):
    """Table entries, the costliest first. A cell is a key's words and then the value's bits."""

    layout: object
    """Stands for the shape of the keys, as the words mean nothing in a table of another shape."""
    cells: NDArray[np.int64]
    tags: NDArray[np.uint32]


class Mail(NamedTuple):
    """What goes with a job: the batches up to number `end`, and what is wanted in return."""

    batches: tuple[Batch, ...]
    end: int
    least_work: int
    """The least `work_of` an entry that is worth sending back."""


class Relay:
    """The coordinator's side. An executor does not say who gets a job, but it is an idle worker."""

    def __init__(self, known: Batch | None) -> None:
        self._log: deque[Batch] = deque()
        self._end = self._entries = 0
        self._idle: deque[int] = deque()
        """For each worker that has answered and has no new job, the batches that it has had."""
        self.take(known, None)

    def take(self, batch: Batch | None, had: int | None) -> None:
        """Take in an answer's entries. Its worker has had that many batches."""
        if had is not None:
            self._idle.append(had)
        if batch:
            self._log.append(batch)
            self._end, self._entries = self._end + 1, self._entries + len(batch.tags)
        while self._entries > _MOST_IN_LOG:
            self._entries -= len(self._log.popleft().tags)

    def mail(self, least_work: int, idle: int) -> Mail:
        """The mail for a job that any one of that many idle workers may take."""
        while len(self._idle) > idle:  # Some have left the cluster.
            self._idle.popleft()
        # A worker that has never had a job has waited the longest, and so is likely to be next.
        had = self._idle.popleft() if len(self._idle) == idle else 0
        count = min(self._end - had, len(self._log))
        return Mail(tuple(self._log[-i] for i in range(count, 0, -1)), self._end, least_work)


class Mailbox:
    """A worker's side, for one table. No search may be using the table during these calls."""

    def __init__(self) -> None:
        self.had = 0
        """The number of the last batch that it was sent."""
        self._nodes = 0

    def receive(self, buckets: Buckets, mail: Mail) -> None:
        first = mail.end - len(mail.batches)
        layout = layout_of(buckets)
        news = [each for each in mail.batches[max(0, self.had - first) :] if each.layout == layout]
        if news:
            news.reverse()  # Of two entries for one key, the first is kept.
            cells = np.concatenate([each.cells for each in news])
            _merge(buckets, cells, np.concatenate([each.tags for each in news]))
        self.had = max(self.had, mail.end)

    def collect(self, buckets: Buckets, least_work: int, nodes: int) -> Batch | None:
        """The new costly entries, if the `nodes` since the last time outweigh a look for them."""
        self._nodes += nodes
        if self._nodes * bucket_words(buckets.key_width) < len(buckets.memory):
            return None
        self._nodes = 0
        return costly_entries(buckets, least_work, mark=True)


def layout_of(buckets: Buckets) -> object:
    return buckets.shape and plain.encode_shape(buckets.shape)


def costly_entries(buckets: Buckets, least_work: int, *, mark: bool = False) -> Batch | None:
    """The unshared entries of that much work. A key with a serial number cannot leave its table."""
    if buckets.shape is None:
        return None
    width = buckets.key_width
    rows = buckets.memory.reshape(-1, bucket_words(width))
    headers = rows.view(np.uint32)[:, : 1 + WAYS]
    mask, found = np.uint32(_SHARED | 31 << _WORK_SHIFT), []
    for start in range(0, len(rows), _BUCKETS_AT_ONCE):
        words = rows[start : start + _BUCKETS_AT_ONCE, :HEADER]
        # A header is copied as one item, which is far quicker. A shared tag is a negative int32.
        chunk = np.ascontiguousarray(words.view(np.complex128)).view(np.uint32).reshape(-1) & mask
        places = np.flatnonzero(chunk.view(np.int32) >= max(least_work, 1) << _WORK_SHIFT)
        found.append(places + start * (1 + WAYS))
    index, column = np.divmod(np.concatenate(found), 1 + WAYS)
    index, way = index[column > 0], column[column > 0] - 1

    sequences = headers[index, 0]
    cells = rows[:, HEADER:].reshape(len(rows), WAYS, width + 1)[index, way]
    tags = headers[index, 1 + way]
    is_intact = (sequences % 2 == 0) & (sequences == headers[index, 0])
    is_final = (tags & (PROVEN | SELECTIVE) == PROVEN) & (_depths(tags) == TO_THE_END)
    if mark:
        headers[index, 1 + way] = tags | np.uint32(_SHARED)
    wanted = np.flatnonzero(is_intact & is_final & ~are_serials(cells[:, 0]))
    wanted = wanted[np.argsort(~_works(tags[wanted]), kind="stable")][:_MOST_IN_BATCH]
    tags = tags[wanted] ^ _with_age(0, _ages(tags[wanted]))
    return Batch(layout_of(buckets), cells[wanted], tags) if len(wanted) else None


def _merge(buckets: Buckets, cells: NDArray[np.int64], tags: NDArray[np.uint32]) -> None:
    """As `TableView.write` for each entry, but only the first that falls in any one bucket."""
    width = buckets.key_width
    rows = buckets.memory.reshape(-1, bucket_words(width))
    view: Any = TableView()
    view.point_at(buckets.memory, width)
    starts = view.bucket(tuple(cells.T[:width].astype(np.uint64)), 0).astype(np.int64)
    index, first = np.unique(starts // bucket_words(width), return_index=True)
    cells, tags = cells[first], tags[first]

    old_cells = rows[:, HEADER:].reshape(len(rows), WAYS, width + 1)
    old_tags = rows.view(np.uint32)[:, 1 : 1 + WAYS]
    is_own = (old_cells[index, :, :width] == cells[:, None, :width]).all(axis=2)
    worth = np.where(old_tags[index] == 0, 1, _works(old_tags[index]) + 2)
    way = np.where(is_own, 0, worth).argmin(axis=1)
    old_cells[index, way] = cells
    old_tags[index, way] = _with_age(tags, buckets.age) | np.uint32(_SHARED)
