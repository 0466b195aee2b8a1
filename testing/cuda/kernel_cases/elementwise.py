"""Maps with every kind of broadcast."""

from collections.abc import Iterator

import ml_dtypes
import numpy as np

from testing.cuda.kernel_cases.make import Entry, fixed, normal


def cases() -> Iterator[Entry]:
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16):
        for other in ((3, 40, 24), (24,), (40, 1), (1,)):
            yield fixed("Add", normal(3, 40, 24, dtype=dtype), normal(*other, dtype=dtype))
        yield fixed("Mul", normal(5, 7, 9, dtype=dtype), normal(5, 1, 9, dtype=dtype))
        yield fixed("Gelu", normal(2051, dtype=dtype))
    yield fixed("Where", normal(33, 1) > 0, normal(33, 64), normal(64))
    yield fixed("Cast", normal(2051), to=10)
