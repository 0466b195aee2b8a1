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

    name: str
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
    """`values` has the inputs of the next run, and `targets` says where its outputs go."""

    def __init__(self, caches: Sequence[Cache], on_gpu: bool) -> None:
        self._caches = caches
        self._on_gpu = on_gpu
        self._room = 0
        self._fed_back = [(i, each) for i, each in enumerate(caches) if not each.in_place]
        self.values: dict[str, _core.Value] = {}
        for cache in caches:
            self._replace(cache, cache.window + _WINDOW_SLACK if cache.window else 0, kept=0)
        self.targets = self._make_targets()

    def reserve(self, length: int, kept: int, limit: int | None) -> None:
        """Makes room for `length` tokens, of which the caches hold `kept`."""
        if length <= self._room:
            return
        self._room = min(2 * length, limit or 2 * length)
        # Nothing else holds on to the old buffers, so each is freed before the next is copied.
        del self.targets
        for cache in self._caches:
            if cache.in_place and not cache.window:
                self._replace(cache, self._room, kept)
        self.targets = self._make_targets()

    def take_presents(self, presents: Sequence[_core.Value]) -> None:
        for position, cache in self._fed_back:
            self.values[cache.name] = presents[position]

    def rewind(self, length: int, kept: int) -> bool:
        """Forgets all but `kept` of `length` tokens, unless the caches no longer hold those."""
        if not all(self._holds_each_token(cache, length) for cache in self._caches):
            return False
        for _, cache in self._fed_back:
            self._replace(cache, kept, kept)
        return True

    def _holds_each_token(self, cache: Cache, length: int) -> bool:
        if cache.axis is None:
            return False
        rows = self.values[cache.name].shape[cache.axis]
        return rows >= length if cache.in_place else rows == length

    def _replace(self, cache: Cache, rows: int, kept: int) -> None:
        array = _untouched_zeros(cache.shape_with(rows), cache.dtype)
        if kept:
            old = _values.from_core_in_place(self.values[cache.name])
            source = old.to_numpy() if isinstance(old, GpuTensor) else old
            array[cache.first(kept)] = source[cache.first(kept)]
        buffer: _gpu.Tensor = array
        if self._on_gpu and array.size:
            buffer = GpuTensor.empty(array.shape, array.dtype)
            _gpu.copy(array, buffer)
        self.values[cache.name] = _gpu.to_core(buffer)

    def _make_targets(self) -> _core.Targets:
        presents = [
            self.values[each.name] if each.in_place else _core.Value() for each in self._caches
        ]
        return _core.Targets([(_core.Value(), False)] + [(each, self._on_gpu) for each in presents])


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
