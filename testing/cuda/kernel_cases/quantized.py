"""Quantised weights and integer products."""

from collections.abc import Iterator

import numpy as np

from testing.cases import constant
from testing.cuda.kernel_cases.make import RANDOM, Entry, fixed, normal


def cases() -> Iterator[Entry]:
    for rows in (1, 3, 20):
        codes, scales = (
            RANDOM.integers(0, 256, (70, 25, 16), np.uint8),
            normal(70, 25, scale=0.01),
        )
        yield fixed(
            "com.microsoft.MatMulNBits",
            normal(rows, 790),
            constant(codes),
            constant(scales),
            opset=1,
            K=790,
            N=70,
            block_size=32,
        )
