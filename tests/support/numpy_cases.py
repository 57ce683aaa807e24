"""Uses of NumPy, as source. All but the doubtful must run compiled on an ordinary board."""

import collections
import copy
import enum

import numpy as np


class Cell(enum.IntEnum):
    EMPTY = 0
    KING = 2


NAMES = {"np": np, "copy": copy, "Cell": Cell, "collections": collections}


def _cases(text):
    """Cases lie between broken bars and line ends. One with `;` has statements before its value."""
    return [case.strip() for line in text.strip().splitlines() for case in line.split(" ¦ ")]


BOARD = np.array([[1, 0, 2, 0], [0, 2, 1, 1], [2, 1, 0, 3]])
ROW = np.array([2, 0, 3, 1])

OPERATORS = _cases("""
a + b ¦ a - b ¦ a * b ¦ a / b ¦ a // b ¦ a % b ¦ a ** b ¦ a << b ¦ a >> b ¦ a & b ¦ a | b ¦ a ^ b
a < b ¦ a <= b ¦ a == b ¦ a != b ¦ a > b ¦ a >= b ¦ divmod(a, b) ¦ np.divmod(a, b)
a += b; a ¦ a -= b; a ¦ a *= b; a ¦ a //= b; a ¦ a |= b; a ¦ a = a * 1.0; a /= b; a
""")

FUNCTIONS_OF_TWO = _cases("""
np.add(a, b) ¦ np.multiply(a, b) ¦ np.equal(a, b) ¦ np.power(a, b) ¦ np.add(a, b, out=a)
np.maximum(a, b) ¦ np.minimum(a, b) ¦ np.logical_and(a, b) ¦ np.logical_xor(a, b)
np.where(a, a, b) ¦ np.where(b, 1, a) ¦ np.clip(a, b, None) ¦ np.clip(a, 0, b) ¦ np.hypot(a, b)
np.array_equal(a, b) ¦ np.isclose(a, b) ¦ np.allclose(a, b) ¦ np.isin(a, b) ¦ b in a
a @ b ¦ np.dot(a, b) ¦ np.inner(a, b) ¦ np.outer(a, b) ¦ np.vdot(a[0], b) ¦ np.add.outer(a, b)
np.einsum("ij,j->i", a, b) ¦ np.einsum("ij,j", a, b) ¦ np.einsum("ij,k->kj", a, b)
np.convolve(a[0], b) ¦ np.convolve(a[0], b[:2], "same") ¦ np.correlate(a[0], b[:3])
np.append(a, b) ¦ np.concatenate([a[0], b]) ¦ np.vstack((a, b)) ¦ np.hstack([a[0], b])
np.stack([a[0], b], -1) ¦ np.column_stack((a.T, b)) ¦ np.dstack((a[0], b)) ¦ np.r_[a[0], b, 1]
np.block([[a], [b]]) ¦ np.array([a[0], b]) ¦ np.insert(a, 1, b, 0) ¦ np.insert(a, -1, b)
np.setdiff1d(a, b) ¦ np.union1d(a, b) ¦ np.intersect1d(a, b) ¦ np.searchsorted(np.sort(b), a)
np.full((2, 4), b) ¦ np.full_like(a, b) ¦ np.meshgrid(a, b) ¦ np.average(a[0], weights=b)
a[...] = b; a ¦ a[0] = b; a ¦ a[:, ::-1] = b; a ¦ a[[0, -1]] = b; a ¦ np.copyto(a, b); a
np.put(a, [0, 2], b); a ¦ np.add.at(a, [0, 0], b); a ¦ np.select([a == 1, a == 2], [a, a], b)
np.bincount(a[0], b) ¦ np.repeat(a, b, -1) ¦ np.take(a, b) ¦ np.delete(a, b) ¦ a.flat[b]
""")

WITH_NUMBERS = _cases("""
b + a ¦ b - a ¦ b * a ¦ a / b ¦ b == a ¦ b < a ¦ b & a ¦ b << a ¦ b ** a ¦ a == Cell.KING
a.fill(b); a ¦ a[0, 0] = b; a ¦ a[a != 0] = b; a ¦ a.flat[1] = b; a ¦ a.flat[::2] = b; a
a.min(0, initial=b) ¦ np.uint64(5) << b ¦ np.uint64(5) * b ¦ a != None ¦ None == b
np.fill_diagonal(a, b); a ¦ np.copyto(a, b, where=a == 1); a ¦ np.pad(a, 1, constant_values=b)
np.array([b, 1]) ¦ np.array([[b], [b]], a.dtype) ¦ np.r_[b, 0:3, a[0]] ¦ np.int8(b) ¦ np.uint64(b)
np.float32(b) ¦ np.bool_(b) ¦ np.arange(b) ¦ np.arange(0.5, b, 0.25) ¦ np.linspace(0, b, 4)
np.select([a == 1, a == 2], [b, b]) ¦ np.nan_to_num(a, nan=b) ¦ np.full(2, b, a.dtype)
[0, 1, 2][b] ¦ "ab" * b ¦ [1] * b ¦ {2: 1}.get(b) ¦ max(b, 1) ¦ range(b) ¦ b in (1, 2)
""")

WHOLE = _cases("""
a ¦ -a ¦ +a ¦ ~a ¦ abs(a) ¦ np.sign(a) ¦ np.floor(a / 2) ¦ np.ceil(a / 2) ¦ np.trunc(a / 2)
np.sqrt(a) ¦ np.exp(a) ¦ np.log2(a + 1) ¦ np.tanh(a) ¦ np.square(a) ¦ np.round(a / 4, 1)
np.logical_not(a) ¦ np.isnan(a) ¦ np.isinf(a) ¦ np.isfinite(a) ¦ np.bitwise_count(a)
a.sum() ¦ a.prod() ¦ a.max() ¦ a.argmin() ¦ a.any() ¦ a.all() ¦ a.mean() ¦ a.std() ¦ np.ptp(a)
a.sum(dtype=np.int16) ¦ np.count_nonzero(a) ¦ np.nansum(a) ¦ np.median(a) ¦ a.sum((0, -1))
a.cumsum() ¦ np.trace(a) ¦ np.linalg.norm(a) ¦ np.einsum("ij->j", a) ¦ np.einsum("ij->ji", a)
np.einsum("ii", a[:2, :2]) ¦ np.einsum("ij,ij->", a, a) ¦ a @ a.T ¦ np.bincount(a.ravel())
a.shape ¦ a.size, a.ndim, a.itemsize ¦ len(a) ¦ a.dtype == int ¦ a.tolist() ¦ a.tobytes()
a.data.tobytes() ¦ bytes(a) ¦ np.frombuffer(a.tobytes(), a.dtype) ¦ a.view(np.uint64).tobytes()
a.view() ¦ a.copy() ¦ np.copy(a) ¦ copy.copy(a) ¦ copy.deepcopy(a) ¦ np.array(a) ¦ np.asarray(a)
np.ascontiguousarray(a) ¦ np.array(a.tolist()) ¦ np.array(list(a)) ¦ np.fromiter(a.flat, int)
a.astype(bool) ¦ a.astype(np.int8) ¦ a.astype("uint16") ¦ a.astype(np.float32) ¦ a.astype(object)
a.astype(int, copy=False) ¦ np.zeros_like(a) ¦ np.ones_like(a, float) ¦ np.zeros(a.shape, a.dtype)
a.T ¦ a.transpose(1, 0) ¦ a.ravel() ¦ a.flatten() ¦ a.reshape(-1) ¦ a.reshape(2, -1)
a.reshape(-1, 1, 2) ¦ a[:, ::2].reshape(-1) ¦ a.squeeze() ¦ np.atleast_2d(a) ¦ np.flip(a)
np.fliplr(a) ¦ np.flipud(a) ¦ np.diag(a) ¦ np.diag(a[0], 1) ¦ np.broadcast_to(a, (2, *a.shape))
np.lib.stride_tricks.sliding_window_view(a, (2, 2)) ¦ np.resize(a, (2, 5)) ¦ np.tile(a, (2, 1))
np.pad(a, 1) ¦ np.pad(a, ((0, 1), (2, 0)), "edge") ¦ np.pad(a, (1, 2), "wrap") ¦ np.hsplit(a, 2)
np.vsplit(a, [1]) ¦ np.nonzero(a) ¦ np.argwhere(a) ¦ np.flatnonzero(a) ¦ np.where(a == 1)
np.unique(a, return_counts=True) ¦ np.argsort(a[-1]) ¦ a.sort(); a ¦ np.packbits(a)
np.unpackbits(a.astype(np.uint8), count=5) ¦ np.indices(a.shape) ¦ list(np.ndindex(a.shape))
list(np.ndenumerate(a)) ¦ np.unravel_index(a.argmax(), a.shape) ¦ a[np.ix_([0, -1], [1, 0])]
np.ravel_multi_index(a.nonzero(), a.shape) ¦ a[np.s_[:2, 1:]] ¦ a[a == 1] ¦ a[a.nonzero()]
list(a) ¦ list(a.flat) ¦ list(reversed(a)) ¦ sum(a) ¦ max(a[0]) ¦ sorted(a[0]) ¦ set(a[0])
list(zip(*a)) ¦ tuple(map(tuple, a)) ¦ collections.Counter(a.flat).most_common() ¦ a.item(0, 1)
a[1:] += a[:-1]; a ¦ a[::-1] = a; a ¦ a[0], a[1] = a[1], a[0]; a ¦ a[[0, 0]] += 1; a
a = a.copy(); a.flags.writeable = False; a, a.flags.writeable, a.T.flags.writeable
x = a.flat[0]; int(x), float(x), bool(x), hash(x), x.item(), round(x), -x, abs(x), x.dtype == int
x = a.flat[0]; str(x), isinstance(x, str) or repr(x), f"{x:3}"
x = a.flat[0]; isinstance(x, int | float), isinstance(x, np.integer)
a.ravel("F") ¦ a.flatten("F") ¦ np.fabs(a) ¦ np.c_[a, a[:, 0]] ¦ a.nbytes ¦ a[a > 9].max(initial=0)
np.zeros(2, np.str_), np.ones(1, np.object_), np.zeros(1, "B") ¦ np.argsort(a, stable=True)
np.eye(3, 4, 1, a.dtype) ¦ np.identity(2, bool) ¦ np.full((2, 2), "."), np.empty(2, object)
""")

WITH_AXIS = _cases("""
a.sum(b) ¦ a.prod(b) ¦ a.min(b) ¦ a.argmax(b) ¦ a.any(b) ¦ a.all(axis=b, keepdims=True) ¦ a.var(b)
a.mean(b) ¦ np.count_nonzero(a, b) ¦ a.cumsum(b) ¦ np.cumprod(a, b) ¦ np.median(a, b)
np.logical_and.reduce(a, b) ¦ np.logical_xor.reduce(a, b) ¦ np.bitwise_and.reduce(a, b)
np.bitwise_xor.reduce(a, b) ¦ np.maximum.accumulate(a, b) ¦ np.logical_or.accumulate(a, b)
np.linalg.norm(a, 1, b) ¦ np.linalg.norm(a, np.inf, b) ¦ np.diff(a, axis=b) ¦ np.diff(a, b)
np.flip(a, b) ¦ np.rot90(a, b) ¦ np.roll(a, b) ¦ np.roll(a, (1, b), (0, 1)) ¦ np.roll(a, -1, b)
np.swapaxes(a, 0, b) ¦ np.moveaxis(a, b, 0) ¦ np.expand_dims(a, b) ¦ a.diagonal(b) ¦ np.triu(a, b)
np.tril(a, b) ¦ np.sort(a, b) ¦ np.argsort(a, b, "stable") ¦ np.take(a, [[1, 0]], b) ¦ a.item(b)
np.delete(a, 1, b) ¦ np.insert(a, 1, a.flat[0], b) ¦ np.repeat(a, 2, b) ¦ np.split(a, 2, b)
np.array_split(a, 3, b) ¦ np.concatenate((a, a), b) ¦ np.stack((a, a), b) ¦ np.tile(a, b)
np.apply_along_axis(lambda row: row[::-1], b, a) ¦ np.apply_along_axis(np.any, b, a)
np.take_along_axis(a, np.zeros(a.shape, int), b) ¦ np.packbits(a != 0, b, "little")
np.put_along_axis(a, np.zeros(a.shape, int), a.flat[-1], b); a ¦ a.flat[b] ¦ np.squeeze(a[:, :1], b)
""")

SUBSCRIPTS = _cases("""
a[b] ¦ a[b] = a.flat[0]; a ¦ a[b] = np.flip(a)[b]; a ¦ a[b] += 1; a ¦ a[b][...] = a.flat[0]; a
""")

DOUBTFUL = _cases("""
np.zeros((1 << 20,) * 4)
np.zeros(-1)
np.broadcast_to(a[0, 0], (1 << 14, 1 << 14))[:, :, None, None] + np.zeros((1 << 12,) * 2)
np.pad(a, 1 << 61)
np.diag(a[0], (1 << 62) - 9)
a.reshape(1 << 61, 8, -1)
np.tile(a, (1, 1, 1, 1, 1))
np.split([1, 2], 2)
np.add(a, 1, out=[0])
np.frombuffer(a, np.uint8)
np.take_along_axis(a, 0, 0)
a[np.array([3]), np.array([0])]
np.array([np.nan]).astype(int)
np.array([b])
""")
