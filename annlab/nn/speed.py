"""Quicker ways to do plain things. Each docstring starts with what it stands for."""

import math
from functools import lru_cache

import numpy as np

from annlab.arrays import Array


@lru_cache(maxsize=64)
def ones(length: int, dtype: np.dtype) -> Array:
    return np.ones(length, dtype)


@lru_cache(maxsize=16)
def zeros(length: int, dtype: np.dtype) -> Array:
    return np.zeros(length, dtype)


def aligned_empty(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """np.empty, starting on a 64-byte boundary, from which a processor reads fastest."""
    size = math.prod(shape)
    if size < 8192:  # finding the boundary would take longer than it saves
        return np.empty(shape, dtype)
    room = np.empty(size + 64, dtype)
    return np.ndarray(shape, dtype, room, offset=-room.ctypes.data % 64)


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """np.zeros, in the same way. Clearing bytes is quicker than writing floats."""
    array = aligned_empty(shape, dtype)
    array.view(np.uint8).fill(0)
    return array


class Unbuffered:
    """`with Unbuffered():` changes no result, and makes arithmetic on views twice as quick.

    NumPy copies the runs of a sliced or broadcast array into a buffer, to work on 8,192 numbers at
    once. For runs of a few hundred the copying costs more than it saves.
    """

    def __enter__(self) -> None:
        self.usual = np.setbufsize(256)

    def __exit__(self, *exception: object) -> None:
        np.setbufsize(self.usual)


def positive_part(x: Array) -> Array:
    """np.maximum(x, 0). NumPy has a five times quicker loop for two arrays than for a number."""
    y = np.empty_like(x)
    if not 0 < x.size <= 2**22 or y.strides != x.strides:
        return np.maximum(x, 0, out=y)
    np.maximum(x.ravel("K"), zeros(2**22, x.dtype)[: x.size], out=y.ravel("K"))
    return y


def product(a: Array, b: Array, out: Array | None = None) -> Array:
    """a @ b, by whichever of NumPy's three ways is quickest for the size."""
    result: Array
    if len(a) * b.shape[1] <= 4096:
        result = a.dot(b, out)  # starts soonest, but clears its output first
    elif len(b) == 1 and b.size > 256:
        with Unbuffered():
            result = np.multiply(a, b, out=out)  # a column times a row has nothing to add up
    else:
        result = a.dot(b, out) if len(b) == 1 else np.matmul(a, b, out=out)
    return result


def stacked_product(a: Array, stack: Array, out: Array | None = None) -> Array:
    """a @ stack, for one small matrix and a stack of wide ones.

    Up to a million multiplications, OpenBLAS uses the numbers where they lie. Beyond that it first
    copies them, which doesn't pay for a small `a`. So take the columns a few at a time.
    """
    a, width = np.ascontiguousarray(a), stack.shape[2]
    if out is None:
        out = aligned_empty((len(stack), len(a), width), np.result_type(a, stack))
    step = 10**6 // a.size // 128 * 128 or width
    for start in range(0, width, step):
        np.matmul(a, stack[..., start : start + step], out[..., start : start + step])
    return out


def add_to_rows(table: Array, row: Array) -> Array:
    """table += row. NumPy pays for each row that it starts, so join short ones 32 at a time."""
    joined = len(table) // 32 * 32
    if joined >= 512 and len(row) < 200 and table.flags.c_contiguous:
        long_rows = table[:joined].reshape(-1, 32 * len(row))
        long_rows += row[None].repeat(32, axis=0).ravel()
        table[joined:] += row
    else:
        table += row
    return table


def column_sums(table: Array, out: Array | None = None) -> Array:
    """table.sum(axis=0). A product with ones does the same, in the far quicker matrix routines."""
    sums: Array = ones(len(table), table.dtype).dot(table, out)
    return sums


def row_sums(table: Array) -> Array:
    """table.sum(axis=-1, keepdims=True), in the same way."""
    sums: Array = table.dot(ones(table.shape[-1], table.dtype))[..., None]
    return sums


def row_maxima(table: Array) -> Array:
    """table.max(axis=-1, keepdims=True). NumPy is slow on many short rows, so lay them across."""
    if table.ndim == 2 and table.shape[1] < min(64, len(table) / 2):
        table = np.asfortranarray(table)
    maxima: Array = np.maximum.reduce(table, axis=-1, keepdims=True)
    return maxima


def coin_flips(rng: np.random.Generator, shape: tuple[int, ...], chance: float) -> Array:
    """rng.random(shape) < chance, with each 64 random bits shared between four flips."""
    count = int(np.prod(shape))
    bits = rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)
    return bits[:count].reshape(shape) < round(chance * 2**16)


def flush(values: Array) -> None:
    """Set vanishingly small values to 0. Many processors are a hundred times slower on them."""
    values *= np.abs(values) > 1e-25
