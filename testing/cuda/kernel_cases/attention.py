"""Attention over several tiles of queries and keys."""

from collections.abc import Iterator

import numpy as np

from testing.cuda.kernel_cases.make import Entry, fixed, normal


def cases() -> Iterator[Entry]:
    for dtype in (np.float32, np.float16):
        for size, value_size in ((16, 16), (40, 150)):
            q, k = normal(2, 4, 37, size, dtype=dtype), normal(2, 2, 70, size, dtype=dtype)
            v = normal(2, 2, 70, value_size, dtype=dtype)
            yield fixed("Attention", q, k, v, is_causal=1)
            yield fixed("Attention", q, k, v, normal(37, 70, dtype=dtype))
            yield fixed("Attention", q, k, v, np.tri(37, 70, -3, bool))
    mask = np.arange(70) > np.arange(37)[:, None] + 20
    yield fixed("Attention", normal(1, 1, 37, 8), normal(1, 1, 70, 8), normal(1, 1, 70, 8), mask)
