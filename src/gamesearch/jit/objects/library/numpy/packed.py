"""What a packed array can do without being unpacked. See `packed_arrays.py`."""

import numpy as np

from gamesearch.jit.objects.arrays import packed, views
from gamesearch.jit.objects.runtime.layout import Array, Value
from gamesearch.jit.objects.runtime.primitives import GiveUp
from gamesearch.jit.objects.runtime.values import UNSUPPORTED


class PackedArray:
    """The methods of a packed array. Its kind is `OPAQUE`, so all other code gives up on one."""

    stands_for = np.ndarray

    def __getitem__(self: Value, index: Value, /) -> Value:
        return packed.get(self, index, ...)

    def __len__(self: Value, /) -> int:
        return views.lengths(self)[views.axis_of(0, self.ndim)]

    def __bool__(self: Value, /) -> bool:
        raise GiveUp(UNSUPPORTED, self)

    @property
    def shape(self: Value) -> Value:
        return views.shape_of(self)

    @property
    def ndim(self: Array) -> int:
        return self.ndim

    @property
    def size(self: Array) -> int:
        return self.size
