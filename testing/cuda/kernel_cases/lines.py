"""Operators that work along an axis."""

from collections.abc import Iterator

import numpy as np

from testing.cases import constant
from testing.cuda.kernel_cases.make import Entry, fixed, normal


def cases() -> Iterator[Entry]:
    for shape, axis in [
        ((70, 5), 1),
        ((19, 200), 1),
        ((3, 5001), 1),
        ((2, 4096), 1),
        ((40, 100), 0),
        ((3, 300, 5), 1),
        ((70001,), 0),
        ((9000, 3), 0),
    ]:
        x = normal(*shape)
        yield fixed("Softmax", x, axis=axis)
        yield fixed("ReduceMean", x, constant([axis]))
        yield fixed("ArgMax", x.round(), axis=axis, select_last_index=1)
        yield fixed(
            "TopK", x.round(1), constant([min(shape[axis], 700) // 2]), axis=axis, outputs=2
        )
        yield fixed("CumSum", (x * 100).astype(np.int32), constant(axis), exclusive=1, reverse=1)
    yield fixed("CumSum", normal(300, 70, dtype=np.float64), constant(1))
    yield fixed("CumSum", np.ones(400_000, np.int32), constant(0))
    yield fixed("ReduceMax", normal(6, 50, 7, 33), constant([0, 2]))
    for dtype in (np.float32, np.float16):
        for columns in (7, 200, 768, 2304):
            x, scale = normal(11, columns, dtype=dtype), constant(normal(columns, dtype=dtype))
            yield fixed("LayerNormalization", x, scale, scale)
            yield fixed("RMSNormalization", x, scale)
            yield fixed("LogSoftmax", x)
        for shape, axes in [((3, 7, 7, 264), [1, 2]), ((5, 300, 128), [1]), ((2, 520), [0])]:
            yield fixed("ReduceMean", normal(*shape, dtype=dtype), constant(axes))
        x = normal(2, 24, 13, 18, dtype=dtype)
        for window in (
            {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1, 1, 1, 1]},
            {"kernel_shape": [2, 5], "strides": [2, 3], "pads": [0, 2, 0, 1], "ceil_mode": 1},
        ):
            yield fixed("MaxPool", x, **window)
            for counts in (0, 1):
                yield fixed("AveragePool", x, count_include_pad=counts, **window)
    x = normal(1, 4, 2, 6)
    x[0, [0, 1, 2], [0, 1, 0], [0, 3, 5]], x[0, 3] = np.nan, -np.inf
    y = x.reshape(1, 4, 1, 2, 3, 2).max((3, 5))
    yield fixed("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]), [y]
    yield fixed("InstanceNormalization", normal(2, 3, 70, 70), normal(3), normal(3))
