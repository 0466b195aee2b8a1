"""The memory in which a decoder keeps what it knows of one sequence's tokens."""

import contextlib
import math
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _core, _gpu, _values
from tenon._gpu import GpuTensor

# A sliding cache moves all its rows whenever these spare ones are full.
_WINDOW_SLACK = 64


@dataclass(frozen=True)
class Cache:
    """`_core.DecoderCache`, with its element type."""

    index: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    axis: int | None
    in_place: bool
    window: int

    def shape_with(self, rows: int) -> tuple[int, ...]:
        return tuple(rows if i == self.axis else each for i, each in enumerate(self.shape))

    def first(self, rows: int) -> tuple[slice, ...]:
        return tuple(map(slice, self.shape_with(rows)))


class Caches:
    """Gives a runner its caches, and owns their memory."""

    def __init__(self, runner: _core.DecoderRunner, caches: Sequence[Cache], on_gpu: bool) -> None:
        self._runner = runner
        self._caches = caches
        self._on_gpu = on_gpu
        self._owned: dict[int, _core.Value] = {}
        self.room = 0
        for cache in caches:
            self._replace(cache, cache.window + _WINDOW_SLACK if cache.window else 0, kept=0)

    def grow(self, room: int, kept: int) -> None:
        """The caches hold `kept` tokens. Each old buffer is freed before the next is copied."""
        for cache in self._caches:
            if cache.in_place and not cache.window:
                self._replace(cache, room, kept)
        self.room = room

    def rewind(self, length: int, kept: int) -> bool:
        """Forgets all but `kept` of `length` tokens, unless the caches no longer hold those."""
        if not all(self._holds_each_token(cache, length) for cache in self._caches):
            return False
        for cache in self._caches:
            if not cache.in_place:
                self._replace(cache, kept, kept)
        return True

    def _holds_each_token(self, cache: Cache, length: int) -> bool:
        if cache.axis is None:
            return False
        rows = self._runner.cache(cache.index).shape[cache.axis]
        return rows >= length if cache.in_place else rows == length

    def _replace(self, cache: Cache, rows: int, kept: int) -> None:
        array = _untouched_zeros(cache.shape_with(rows), cache.dtype)
        if kept:
            old = _values.from_core_in_place(self._runner.cache(cache.index))
            source = old.to_numpy() if isinstance(old, GpuTensor) else old
            array[cache.first(kept)] = source[cache.first(kept)]
        buffer: _gpu.Tensor = array
        if self._on_gpu and array.size:
            buffer = GpuTensor.empty(array.shape, array.dtype)
            _gpu.copy(array, buffer)
        self._owned[cache.index] = _gpu.to_core(buffer)
        self._runner.set_cache(cache.index, self._owned[cache.index])


def _untouched_zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> npt.NDArray[Any]:
    """A page takes memory only once it is written, so spare rows cost none."""
    size = math.prod(shape) * dtype.itemsize
    if size == 0:
        return np.zeros(shape, dtype)
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    # Each head's rows lie apart, so huge pages would soon cover all the spare ones.
    with contextlib.suppress(OSError):
        memory.madvise(mmap.MADV_NOHUGEPAGE)
    return np.ndarray(shape, dtype, memory)
