import ml_dtypes
import numpy as np
import pytest
from onnx import helper, numpy_helper

from testing.cases import constant, node, parse

INTEGERS = [
    *(np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64),
    *(ml_dtypes.int4, ml_dtypes.uint4, ml_dtypes.int2, ml_dtypes.uint2),
]
FLOAT6 = [ml_dtypes.float6_e2m3fn, ml_dtypes.float6_e3m2fn]
FLOATS = [
    *(np.float16, np.float32, np.float64, ml_dtypes.bfloat16, ml_dtypes.float4_e2m1fn),
    *(ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e4m3fnuz, ml_dtypes.float8_e8m0fnu),
    *(ml_dtypes.float8_e5m2, ml_dtypes.float8_e5m2fnuz),
    *FLOAT6,
]
TYPES = [*INTEGERS, *FLOATS, np.bool_, object]


def code(dtype):
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def cast(x, dtype, **attributes):
    return node("Cast", [x], opset=28, to=code(dtype), **attributes)


def texts(*values):
    return np.array(values, object)


def converted(values, dtype):
    """Whole numbers in any type. Integers wrap."""
    if dtype is object:
        return texts(*map(str, values))
    return values.astype(np.float32 if dtype in FLOATS else np.int64).astype(dtype)


@pytest.mark.parametrize("source", TYPES)
def test_every_pair_of_types(source):
    # Powers of two, which float8e8m0 needs, and small ones, which float4e2m1 does.
    values = np.array([1] if source in (np.bool_, ml_dtypes.int2) else [1, 2])
    outputs = ", ".join(f"y{i}" for i in range(len(TYPES)))
    casts = " ".join(f"y{i} = Cast<to = {code(each)}>(x0)" for i, each in enumerate(TYPES))
    x = converted(values, source)
    case = parse(f"g () => ({outputs}) {{ {casts} }}", opset=28, x0=x)
    case.model.graph.input.append(helper.make_tensor_value_info("x0", code(source), x.shape))
    case.check(*(converted(values, each) for each in TYPES), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (np.float32([0, -0.0, np.nan, -np.inf, 0.125, 256]), np.bool_([0, 0, 1, 1, 1, 1])),
        (np.int64([0, 256, 2**32, -1]), np.bool_([0, 1, 1, 1])),
        (np.int16([200, -129]), np.int8([-56, 127])),
        (np.int64([-1, 2**53 + 1]), np.uint64([2**64 - 1, 2**53 + 1])),
        (np.float32([-2.9, 2.9]), np.int32([-2, 2])),
        (np.float64([1e300, -1e300, 1e-300]), np.float32([np.inf, -np.inf, 0])),
        (np.int32([70000, 2049]), np.float16([np.inf, 2048])),
        (np.float64([1 + 2**-11 + 2**-40]), np.float16([1 + 2**-10])),
        (
            np.float32([0.1, -2, 1e10, np.nan, -np.inf]),
            texts("0.1", "-2", "10000000000", "NaN", "-INF"),
        ),
        (np.float64([314.15926, 1e-7]), texts("314.15926", "0.0000001")),
        (np.uint64([2**64 - 1]), texts("18446744073709551615")),
        (np.int8([-128]), texts("-128")),
        (texts("1E8", "+.5", "-1e-2", " 7 "), np.float32([1e8, 0.5, -0.01, 7])),
        (texts("+INF", "inf", "-Inf", "nAn"), np.float32([np.inf, np.inf, -np.inf, np.nan])),
        (texts("1e39", "1e-50"), np.float32([np.inf, 0])),
        (texts("-1e+400", "1e-400", "1" + "0" * 400), np.float64([-np.inf, 0, np.inf])),
        (texts("0." + "0" * 400 + "1e9", "1e" + "9" * 30), np.float64([0, np.inf])),
        (texts("9007199254740993", "100.5", "-3e2"), np.int64([2**53 + 1, 100, -300])),
        (texts("18446744073709551615"), np.uint64([2**64 - 1])),
    ],
)
def test_values(x, expected):
    cast(x, expected.dtype).check(expected, rtol=0, atol=0)


@pytest.mark.parametrize("text", ["", " ", "one", "1x", "1 2", "+-1"])
def test_text_must_be_a_number(text):
    cast(texts(text), np.float32).refused("not a number")


@pytest.mark.parametrize(
    ("dtype", "attributes", "values", "expected"),
    [
        (ml_dtypes.float8_e5m2, {}, [1e6, -np.inf], [57344, -57344]),
        (ml_dtypes.float8_e5m2, {"saturate": 0}, [1e6, -np.inf], [np.inf, -np.inf]),
        (ml_dtypes.float8_e8m0fnu, {}, [2.5, 3], [4, 4]),
        (ml_dtypes.float8_e8m0fnu, {"round_mode": "down"}, [2.5, 3], [2, 2]),
        (ml_dtypes.float8_e8m0fnu, {"round_mode": "nearest"}, [2.5, 3], [2, 4]),
    ],
)
def test_attributes(dtype, attributes, values, expected):
    x, y = np.float32(values), np.float32(expected).astype(dtype)
    cast(x, dtype, **attributes).check(y)
    node("CastLike", [x, y[:0]], opset=25, **attributes).check(y)


def test_target_types_are_checked():
    x = np.float32([1])
    node("Cast", [x], opset=1, to="HALF").refused("not a type")
    node("Cast", [x], opset=6, to=code(object)).refused("opset 9 allows it")
    cast(x, np.complex64).refused("cannot be complex64")


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (np.uint32([0x7FA00001, 0x80000000]).view(np.float32), np.uint32([0x7FA00001, 0x80000000])),
        (np.complex64([1 + 2j]), np.uint64([0x400000003F800000])),
        (np.array([-1, 7], ml_dtypes.int4), np.array([15, 7], ml_dtypes.uint4)),
        (np.uint8([0, 1, 2]), np.bool_([0, 1, 1])),
    ],
)
def test_bit_cast(x, expected):
    node("BitCast", [x], opset=26, to=code(expected.dtype)).check(expected)


@pytest.mark.parametrize("dtype", [np.int16, ml_dtypes.int4])
def test_bit_cast_keeps_the_width(dtype):
    node("BitCast", [np.int8([1, 2])], opset=26, to=code(dtype)).refused("int8 has 8 bits")


def six_bit_codes(dtype, count):
    return (np.arange(count, dtype=np.uint8) * 37 % 64).view(dtype)


@pytest.mark.parametrize("dtype", FLOAT6)
@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 5, 67])
def test_six_bit_floats_are_read_across_bytes_and_from_numbers(dtype, count):
    x = six_bit_codes(dtype, count)
    assert len(numpy_helper.from_array(x).raw_data) == (6 * count + 7) // 8
    cast(x, np.float32).check(x.astype(np.float32), rtol=0, atol=0)
    case = cast(constant(x), np.float32)
    for model in case.forms.values():
        model.graph.initializer[0].ClearField("raw_data")
        model.graph.initializer[0].int32_data.extend(x.view(np.uint8).tolist())
    case.check(x.astype(np.float32), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("numbers", "error"), [([1, 64], "64 is not a code of float6e2m3"), ([1], "needs 2 values")]
)
def test_bad_six_bit_numbers_are_refused(numbers, error):
    case = cast(constant(six_bit_codes(FLOAT6[0], 2)), np.float32)
    for model in case.forms.values():
        model.graph.initializer[0].ClearField("raw_data")
        model.graph.initializer[0].int32_data.extend(numbers)
    case.refused(error)


@pytest.mark.parametrize("dtype", FLOAT6)
@pytest.mark.parametrize("saturate", [0, 1])
def test_six_bit_floats_round_to_even_and_always_saturate(dtype, saturate):
    x = np.float32([*np.arange(-32, 32, 1 / 32), np.inf, -np.inf])
    cast(x, dtype, saturate=saturate).check(x.astype(dtype), rtol=0, atol=0)


def test_a_transpose_stays_before_a_cast_to_a_type_that_it_does_not_take():
    graph = """g (float[2,3] x) => (y, float[2,3] z) {
        t = Transpose(x)  y = Cast<to = 27>(t)  wide = Cast<to = 1>(y)  z = Transpose(wide)
    }"""
    x = np.float32([[1, 2, 3], [4, 5, 6]])
    parse(graph, opset=28, x=x).check(x.T.astype(FLOAT6[0]), x)
