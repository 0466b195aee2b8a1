"""Operators that hold a row in registers, against NumPy in float64."""

from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from testing.cases import Case, constant, parse
from testing.cuda.kernel_cases.make import Entry, fixed, normal

# In packs of 128 bits: teams of a lane, of parts of a warp and of several warps. On the emulator
# the first four have a pack to a thread. On a GPU that takes more than 1024 packs to a row.
_SHAPES = [(37, 1), (5, 12), (1, 72), (2, 300), (420, 5), (23, 96), (11, 190), (2, 1100)]


def _softmax(x: NDArray[Any], logarithm: bool) -> Entry:
    with np.errstate(invalid="ignore"):
        shifted = x.astype(np.float64) - x.astype(np.float64).max(-1, keepdims=True)
    logs = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    y = logs if logarithm else np.exp(logs)
    return fixed("LogSoftmax" if logarithm else "Softmax", x), [y.astype(x.dtype)]


def _running_sum(x: NDArray[Any], exclusive: int, reverse: int) -> Entry:
    order = slice(None, None, -1 if reverse else 1)
    sums = x.astype(np.float64)[:, order].cumsum(1)
    y = (np.pad(sums, [(0, 0), (1, 0)])[:, :-1] if exclusive else sums)[:, order]
    case = fixed("CumSum", x, constant(1), exclusive=exclusive, reverse=reverse)
    return case, [y.astype(x.dtype)]


def _normalized(x: NDArray[Any], scale: NDArray[Any], centers: bool = True) -> NDArray[Any]:
    wide = x.astype(np.float64)
    wide -= wide.mean(-1, keepdims=True) if centers else 0
    y = wide / np.sqrt((wide**2).mean(-1, keepdims=True) + 1e-5) * scale.astype(np.float64)
    return np.asarray(y + (scale.astype(np.float64) if centers else 0)).astype(x.dtype)


def _skip_norm(x: NDArray[Any], skip: NDArray[Any], centers: bool) -> tuple[Case, list[Any]]:
    """Neg lets the output take the place of `x`."""
    g = normal(x.shape[-1], dtype=x.dtype)
    kind = {"float32": "float"}.get(x.dtype.name, x.dtype.name)
    inputs = f"{kind}{list(x.shape)} x, {kind}{list(skip.shape)} skip"
    nodes = (
        "b = Add(a, g) sum = Add(b, skip) n = LayerNormalization(sum, g, g)"
        if centers
        else "sum = Add(a, skip) n = RMSNormalization(sum, g)"
    )
    outputs = "y" if centers else "y, sum"
    graph = f"g ({inputs}) => ({outputs}) {{ a = Neg(x) {nodes} y = Neg(n) }}"
    total = (g - x if centers else -x) + skip
    expected = [-_normalized(total, g, centers), *([] if centers else [total])]
    return parse(graph, opset=23, x=x, skip=skip, g=constant(g)), expected


def _special_rows(dtype: Any, columns: int) -> Iterator[Entry]:
    x = normal(6, columns, dtype=dtype)
    x[0, -1], x[1, ::2], x[2], x[3, 9], x[4] = np.nan, -np.inf, -np.inf, np.inf, x[4] * 30
    for logarithm in (False, True):
        yield _softmax(x, logarithm)
    yield _running_sum(x[:4], exclusive=1, reverse=0)


def cases() -> Iterator[Entry]:
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16):
        width = 16 // np.dtype(dtype).itemsize
        shapes = _SHAPES[2::4] if dtype is ml_dtypes.bfloat16 else _SHAPES
        for turn, (rows, packs) in enumerate(shapes):
            x = normal(rows, packs * width, dtype=dtype)
            # Every other shape has rows that start within a pack.
            ragged = normal(rows, packs * width + (3 if turn % 2 else 0), dtype=dtype)
            yield _softmax(ragged, logarithm=turn % 3 == 0)
            yield _running_sum(ragged, exclusive=turn % 3 % 2, reverse=turn // 2 % 2)
            if turn % 2:
                yield _skip_norm(x, normal(*x.shape, dtype=dtype), centers=turn % 4 == 1)
            else:
                g = normal(packs * width, dtype=dtype)
                yield fixed("LayerNormalization", x, g, g), [_normalized(x, g)]
        yield from _special_rows(dtype, 203)
        for other in ((5, 32), (32,), (3, 1, 32), (5, 1)):
            yield _skip_norm(normal(3, 5, 32, dtype=dtype), normal(*other, dtype=dtype), True)
    yield _skip_norm(normal(4, 30), normal(2, 4, 30), centers=False)
    # The longest row that fits, and the shortest that does not.
    for columns in (16384, 16388):
        yield _softmax(normal(1, columns), logarithm=True)
    x, g = normal(3, 768) + np.float32(1e6), normal(768)
    yield fixed("LayerNormalization", x, g, g), [_normalized(x, g)]
    yield _running_sum(np.array([[1e9, *[1] * 598, -1e9]], np.float32), exclusive=0, reverse=0)
