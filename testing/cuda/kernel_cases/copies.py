"""Operators that move elements."""

from collections.abc import Iterator

import numpy as np

from testing.cases import constant
from testing.cuda.kernel_cases.make import RANDOM, Entry, fixed, normal


def cases() -> Iterator[Entry]:
    for dtype in (np.int8, np.float16, np.float32, np.int64):
        x = normal(3, 37, 2, 70, dtype=dtype, scale=30)
        for perm in ((0, 3, 2, 1), (3, 0, 1, 2), (0, 2, 1, 3)):
            yield fixed("Transpose", x, perm=perm)
        yield fixed("Concat", x, x[..., :58].copy(), axis=3)
        yield fixed("Gather", x, RANDOM.integers(-37, 37, (5, 9)), axis=1)
    for dtype in (np.int8, np.float16, np.float32):
        yield fixed("Transpose", normal(3, 3, 48, 33, dtype=dtype, scale=30), perm=(0, 2, 3, 1))
        yield fixed("Transpose", normal(2, 16, 5, 3, dtype=dtype, scale=30), perm=(0, 3, 1, 2))
    yield fixed("Transpose", normal(3, 1028), perm=(1, 0))
    yield fixed("Transpose", normal(3, 2, 32), perm=(2, 1, 0))
    x = normal(4, 50, 32)
    yield fixed("Slice", x, *map(constant, ([49, 4], [0, 28], [1, 2], [-3, 1])))
    for mode in ("constant", "reflect", "edge", "wrap"):
        yield fixed("Pad", x, constant([0, 7, 3, 0, 2, 20]), mode=mode)
    indices = RANDOM.integers(0, 4, (300, 50, 1))
    for reduction in ("add", "max"):
        updates = normal(300, 50, 1)
        yield fixed("ScatterElements", x, indices, updates, reduction=reduction)
    yield fixed(
        "Resize", normal(1, 3, 20, 30), None, constant([1, 1, 2.5, 0.75], np.float32), mode="cubic"
    )
