"""GatherBlockQuantized, against ONNX Runtime, which defines it."""

import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs

RANDOM = np.random.default_rng(0)
i4, u4, u8 = ml_dtypes.int4, ml_dtypes.uint4, np.uint8
e4m3, e2m1 = ml_dtypes.float8_e4m3fn, ml_dtypes.float4_e2m1fn
# The last two are out of range for every axis here.
INDICES = np.array([[2, 0, -1], [-3, 99, -99]])


def codes(dtype, *shape):
    low, high = {i4: (-8, 8), u4: (0, 16), u8: (0, 256)}.get(dtype, (-6, 7))
    return RANDOM.integers(low, high, shape).astype(dtype)


def scales(*shape, dtype=np.float32):
    return RANDOM.uniform(-1, 1, shape).astype(dtype)


def gather(data, indices, *parameters, **attributes):
    inputs = [constant(data), indices, *map(constant, parameters)]
    return node("com.microsoft.GatherBlockQuantized", inputs, opset=1, **attributes)


def agree(case):
    case.check(*onnxruntime_outputs(case), rtol=0, atol=0)


@pytest.mark.parametrize("has_zeros", [False, True])
@pytest.mark.parametrize("bits", [2, 4, 8])
def test_codes_that_are_packed_in_bytes(bits, has_zeros):
    # With three blocks, each row of zero points ends within a byte.
    zeros = [codes(u8, 5, 2, -(-3 * bits // 8))] * has_zeros
    data, blocks = codes(u8, 5, 2, 10 * bits), scales(5, 2, 3, dtype=np.float16)
    agree(gather(data, INDICES, blocks, *zeros, bits=bits, block_size=32, quantize_axis=-1))


@pytest.mark.parametrize(("dtype", "has_zeros"), [(i4, False), (i4, True), (u4, False), (u4, True)])
@pytest.mark.parametrize(("gathered", "blocked"), [(0, 2), (1, 0), (-1, 1), (1, 1), (2, 2)])
def test_codes_of_four_bits_along_any_axes(gathered, blocked, dtype, has_zeros):
    shape, blocks = [3, 4, 5], [3, 4, 5]
    shape[blocked], blocks[blocked] = 37, 3
    parameters = [scales(*blocks)] + [codes(dtype, *blocks)] * has_zeros
    axes = {"gather_axis": gathered, "quantize_axis": blocked}
    agree(gather(codes(dtype, *shape), np.int32(INDICES), *parameters, block_size=16, **axes))


@pytest.mark.parametrize("dtype", [e4m3, e2m1])
@pytest.mark.parametrize(
    ("block_size", "blocks"), [(16, (3, 2, 4)), (0, (3, 1, 4)), (0, (1, 1, 1)), (16, (1, 2, 4))]
)
def test_the_scales_of_floats_broadcast(block_size, blocks, dtype):
    agree(gather(codes(dtype, 3, 20, 4), INDICES, scales(*blocks), block_size=block_size))


@pytest.mark.parametrize("indices", [np.array(1), np.zeros((2, 0), np.int64)], ids=["one", "none"])
def test_the_defaults(indices):
    agree(gather(codes(u8, 3, 100), indices, scales(3, 2)))


@pytest.mark.parametrize(
    ("data", "parameters", "attributes", "why"),
    [
        (codes(u8, 3, 16), [scales(3, 1)], {"block_size": 48}, "power of two from 16, not 48"),
        (codes(u8, 3, 16), [scales(3, 1)], {"block_size": 0}, "power of two from 16, not 0"),
        (codes(u8, 3, 16), [scales(3, 1)], {"bits": 3}, "2, 4 or 8, not 3"),
        (codes(i4, 3, 16), [scales(3, 1)], {"bits": 8}, "bits must be 4 for int4"),
        (codes(u8, 3, 16), [scales(3, 1)], {"gather_axis": 1}, "must be the first axis"),
        (codes(u8, 3, 16), [scales(1, 16)], {"quantize_axis": 0}, "quantize_axis the last"),
        (codes(u8, 3, 16), [scales(3, 1)], {"block_size": 16}, r"scales must have shape \[3, ?2\]"),
        (codes(i4, 3, 16), [scales(1, 1)], {}, "scales must have shape"),
        (codes(e4m3, 3, 16), [scales(2, 1)], {}, "scales must have shape"),
        (codes(u8, 3, 16), [scales(3, 2), codes(u8, 3, 2)], {"block_size": 16}, "zero_points must"),
        (codes(e4m3, 3, 16), [scales(3, 1), codes(e4m3, 3, 1)], {}, "takes no zero_points"),
    ],
)
def test_refusals(data, parameters, attributes, why):
    gather(data, INDICES, *parameters, **attributes).refused(why)
