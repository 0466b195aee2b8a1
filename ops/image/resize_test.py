"""Resize and Upsample."""

import json

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, onnxruntime_outputs, parse, reference_outputs

F = np.float32
CROP = "tf_crop_and_resize"
DECIMALS = [
    0.1,
    0.3,
    1 / 3,
    0.35,
    0.6,
    2 / 3,
    0.7,
    0.8,
    0.9,
    1.1,
    1.2,
    1.3,
    2**0.5,
    1.7,
    2.2,
    10 / 3,
]


def noise(*shape):
    return F(np.random.default_rng(shape).normal(size=shape))


def resize(x, *, roi=None, scales=None, sizes=None, coordinates=None, **attributes):
    scales = scales if scales is None else constant(scales, F)
    return node(
        "Resize",
        [x, roi, scales, sizes],
        opset=19,
        coordinate_transformation_mode=coordinates,
        **attributes,
    )


@pytest.mark.parametrize(
    "coordinates",
    ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"],
)
@pytest.mark.parametrize(
    "attributes",
    [
        {"mode": "nearest"},
        {"mode": "linear"},
        {"mode": "linear", "antialias": 1, "exclude_outside": 1},
        {"mode": "cubic", "cubic_coeff_a": -0.5, "exclude_outside": 1},
        {"mode": "cubic", "antialias": 1},
    ],
    ids=str,
)
def test_every_axis_at_once(coordinates, attributes):
    scales = [1.5, 0.375, 1, 2.25, 0.625]
    case = resize(noise(3, 9, 2, 3, 7), scales=scales, coordinates=coordinates, **attributes)
    # The reference evaluates its cubic in float32.
    case.check(*reference_outputs(case), atol=1e-5 if attributes["mode"] == "cubic" else 1e-6)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize(
    ("shape", "scales"),
    [((2, 5, 40, 33), [1, 1, 2, 2]), ((2, 7, 6, 300), [1, 2, 3, 1]), ((3, 9000), [1, 2])],
    ids=["channels first", "channels last", "long lines"],
)
def test_usual_upsampling(mode, shape, scales):
    case = resize(noise(*shape), scales=scales, mode=mode, shapes=[Shapes.SYMBOLIC])
    case.check(*reference_outputs(case), atol=1e-6)


@pytest.mark.parametrize(
    ("rounding", "counts"),
    [
        ("round_prefer_floor", [3, 4, 5]),
        ("round_prefer_ceil", [2, 4, 6]),
        ("floor", [4, 4, 4]),
        ("ceil", [1, 4, 7]),
    ],
)
def test_nearest_rounding(rounding, counts):
    case = resize(F([1, 2, 3]), scales=[4], coordinates="asymmetric", nearest_mode=rounding)
    case.check(np.repeat(F([1, 2, 3]), counts))


@pytest.mark.parametrize(
    ("coordinates", "expected"),
    [
        ("align_corners", [2, 5.2, 8.4, 8.8, 6.4, 4]),
        ("asymmetric", [2, 6, 10, 7, 4, 4]),
        ("half_pixel", [2, 4, 8, 8.5, 5.5, 4]),
    ],
)
def test_linear_coordinates(coordinates, expected):
    resize(F([2, 10, 4]), sizes=[6], mode="linear", coordinates=coordinates).check(F(expected))


@pytest.mark.parametrize("coordinates", ["pytorch_half_pixel", "align_corners"])
def test_a_lone_output_is_the_first_pixel(coordinates):
    resize(F([2, 10, 4]), sizes=[1], mode="cubic", coordinates=coordinates).check(F([2]))


@pytest.mark.parametrize("target", [{"scales": [1 / 3]}, {"sizes": [7]}], ids=str)
def test_thirds_hit_pixels_exactly(target):
    x = np.arange(21, dtype=F)
    resize(x, coordinates="asymmetric", nearest_mode="floor", **target).check(x[::3])


@pytest.mark.parametrize(
    ("extent", "scale", "expected"),
    [
        (10, 0.7, 7),
        (10, 0.9, 9),
        (11, 0.9, 9),
        (3, 10 / 3, 10),
        (20, 1.15, 23),
        (30_000_000, 0.7, 21_000_000),
        # The float32 nearest to these products is too large.
        (2**24 + 3, 0.5, 2**23 + 1),
        (2**24 + 1, 3, 3 * 2**24 + 3),
    ],
)
def test_declared_extents_are_those_of_the_scale_that_was_meant(extent, scale, expected):
    case = resize(np.broadcast_to(np.uint8(0), extent), scales=[scale])
    assert case.inspect("--optimized")["nodes"][-1]["outputs"][0]["shape"] == [expected]


@pytest.mark.parametrize("width", ["10", "w"])
def test_the_shape_of_the_result_is_that_of_the_run(width):
    case = parse(
        f"""g (float[{width}] x) => (float[?] y, int64[1] shape) {{
            y = Resize (x, "", scales)
            shape = Shape (y)
        }}""",
        opset=19,
        x=np.ones(10, F),
        scales=constant([0.7], F),
    )
    case.check(np.ones(7, F), np.int64([7]))


def sweep(op, opset, scales, **attributes):
    """One node for each scale and each of several widths, all of which it changes."""
    feeds = {f"x{n}": F(np.arange(n) % 7).reshape(1, 1, 1, n) / 7 for n in (30, 77, 2000)}
    factors = {f"s{index}": constant([1, 1, 1, each], F) for index, each in enumerate(scales)}
    listed = ", ".join(f"{name} = {json.dumps(value)}" for name, value in attributes.items())
    roi = '"", ' if opset > 10 else ""
    nodes = {f"{x}{s}": f"{op} <{listed}> ({x}, {roi}{s})" for x in feeds for s in factors}
    return parse(
        f"""g ({", ".join(f"float[1, 1, 1, ?] {x}" for x in feeds)})
            => ({", ".join(f"float[1, 1, 1, ?] {y}" for y in nodes)}) {{
            {" ".join(f"{y} = {call}" for y, call in nodes.items())}
        }}""",
        opset=opset,
        **feeds,
        **factors,
    )


@pytest.mark.parametrize("coordinates", ["half_pixel", "pytorch_half_pixel", "asymmetric"])
@pytest.mark.parametrize(
    "attributes",
    [
        {"nearest_mode": each}
        for each in ("floor", "ceil", "round_prefer_floor", "round_prefer_ceil")
    ]
    + [{"mode": "linear"}, {"mode": "cubic"}],
    ids=str,
)
def test_decimal_scales_as_in_onnxruntime(coordinates, attributes):
    case = sweep("Resize", 19, DECIMALS, coordinate_transformation_mode=coordinates, **attributes)
    case.check(*onnxruntime_outputs(case), atol=1e-5)


@pytest.mark.parametrize("mode", ["nearest", "linear"])
@pytest.mark.parametrize(("op", "opset", "least"), [("Upsample", 9, 1), ("Resize", 10, 0)])
def test_decimal_scales_in_old_versions(op, opset, least, mode):
    case = sweep(op, opset, [each for each in DECIMALS if each > least], mode=mode)
    case.check(*onnxruntime_outputs(case), atol=1e-5)


def test_align_corners_puts_the_last_pixel_on_the_last():
    case = sweep(
        "Resize", 19, DECIMALS, coordinate_transformation_mode="align_corners", mode="linear"
    )
    rows = [x.ravel() for x in case.feeds.values() for _ in DECIMALS]
    expected = [
        np.interp(np.linspace(0, row.size - 1, y.size), range(row.size), row).reshape(y.shape)
        for row, y in zip(rows, onnxruntime_outputs(case), strict=True)
    ]
    # Positions may be rounded to float32.
    case.check(*map(F, expected), atol=np.spacing(F(max(map(len, rows)))))


@pytest.mark.parametrize(
    ("extent", "size", "early"),
    [(62, 194, [97]), (195, 125, [75]), (14, 2, []), (2, 82, [])],
    ids=["both slip growing", "both slip shrinking", "ONNX Runtime slips", "PyTorch slips"],
)
def test_nearest_is_exact_unless_pytorch_and_onnxruntime_slip_alike(extent, size, early):
    expected = np.arange(size) * extent // size
    expected[early] -= 1
    x = np.arange(extent, dtype=F)
    resize(x, sizes=[size], coordinates="asymmetric", nearest_mode="floor").check(F(expected))


@pytest.mark.parametrize(
    ("attributes", "is_copy"),
    [
        ({"mode": "nearest", "coordinates": "asymmetric", "nearest_mode": "floor"}, True),
        ({"mode": "linear"}, True),
        ({"mode": "cubic", "antialias": 1}, True),
        ({"mode": "cubic"}, False),
    ],
    ids=str,
)
def test_scales_that_change_no_extent_as_in_pytorch(attributes, is_copy):
    x = noise(1, 1, 2, 6)
    case = resize(x, scales=[1, 1, 1.15, 1.15], **attributes)
    case.check(*([x] if is_copy else reference_outputs(case)), atol=1e-5)


@pytest.mark.parametrize("mode", ["linear", "cubic"])
def test_antialias_leaves_an_axis_whose_extent_stays(mode):
    x, attributes = noise(1, 1, 6, 20), {"mode": mode, "antialias": 1, "exclude_outside": 1}
    (expected,) = reference_outputs(resize(x, scales=[1, 1, 1, 1.125], **attributes))
    resize(x, scales=[1, 1, 1.125, 1.125], **attributes).check(expected, atol=1e-5)


@pytest.mark.parametrize(
    ("policy", "shape"), [("not_larger", (2, 3, 5)), ("not_smaller", (2, 7, 11))]
)
def test_aspect_ratio_with_unordered_axes(policy, shape):
    attributes = {"sizes": [5, 7], "mode": "linear", "keep_aspect_ratio_policy": policy}
    x = noise(2, 4, 6)
    (expected,) = reference_outputs(resize(x, axes=[2, 1], **attributes))
    assert expected.shape == shape
    resize(x, axes=[-1, -2], **attributes).check(expected, atol=1e-6)


@pytest.mark.parametrize(
    ("roi", "size", "mode", "expected"),
    [
        ([-0.25, 1.25], 7, "linear", [9, 0, 1, 2, 3, 4, 9]),
        ([1.25, -0.25], 7, "nearest", [9, 4, 3, 2, 1, 0, 9]),
        ([0.5, 1], 5, "linear", [2, 2.5, 3, 3.5, 4]),
        ([0.25, 0.5], 1, "linear", [1.5]),
        ([0, np.inf], 2, "cubic", [9, 9]),
        ([], 3, "linear", [0, 2, 4]),
    ],
)
def test_crop(roi, size, mode, expected):
    attributes = {"mode": mode, "coordinates": CROP, "extrapolation_value": 9.0}
    resize(np.arange(5, dtype=F), roi=F(roi), sizes=[size], **attributes).check(F(expected))


def test_crop_that_misses_along_two_axes():
    roi = np.float64([0, -0.3, 0.2, 1, 0.9, 1.4])
    attributes = {"mode": "cubic", "coordinates": CROP, "extrapolation_value": -7.0}
    case = resize(noise(2, 4, 5), roi=roi, sizes=[2, 6, 5], **attributes)
    case.check(*reference_outputs(case), atol=1e-6)


def test_infinity_stays_off_pixels_that_are_hit_exactly():
    case = resize(F([1, np.inf, 3]), sizes=[5], mode="linear", coordinates="align_corners")
    case.check(F([1, np.inf, np.inf, np.inf, 3]))


def test_integers_round_and_saturate():
    resize(np.uint8([0, 3]), scales=[2], mode="linear").check(np.uint8([0, 1, 2, 3]))
    resize(np.uint8([0, 255]), scales=[2], mode="cubic").check(np.uint8([0, 58, 197, 255]))
    ends = np.int64([-(2**63), 2**63 - 1])
    resize(ends, sizes=[3], mode="cubic").check(np.int64([ends[0], 0, ends[1]]))


def test_copies_are_exact():
    x = np.int64([2**53 + 1, -(2**62) - 1])
    resize(x, scales=[2]).check(np.repeat(x, 2))
    resize(x, scales=[1], mode="cubic").check(x)


def test_a_long_filter_stays_accurate():
    x = np.full((1_000_000, 2), 0.1, F)
    case = resize(x, sizes=[1, 2], mode="linear", antialias=1, shapes=[Shapes.FIXED])
    case.check(x[:1])


def test_empty_tensors():
    resize(noise(0, 3), scales=[1, 2], mode="linear").check(noise(0, 6))
    resize(noise(2, 3), scales=[1, 0.25]).check(noise(2, 0))
    resize(noise(2, 3), sizes=[0, 5]).check(noise(0, 5))


def test_whole_scales_and_computed_sizes_keep_symbolic_extents():
    case = parse(
        """g (float[n, w] x) => (float[?, ?] y) {
            doubled = Resize (x, "", scales)
            sizes = Shape (doubled)
            y = Resize (x, "", "", sizes)
        }""",
        opset=19,
        x=F([[1, 2]]),
        scales=constant([1, 2], F),
    )
    case.check(F([[1, 1, 2, 2]]))
    assert case.inspect("--optimized")["nodes"][-1]["outputs"][0]["shape"] == ["n", "2*w"]


@pytest.mark.parametrize(("op", "opset"), [("Upsample", 9), ("Resize", 10)])
def test_old_versions_repeat_pixels(op, opset):
    x = noise(1, 2, 2, 3)
    node(op, [x, F([1, 1, 3, 2])], opset=opset).check(x.repeat(3, axis=2).repeat(2, axis=3))


@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_version_10_is_asymmetric_and_rounds_up_when_it_shrinks(mode):
    case = node("Resize", [noise(1, 2, 8, 3), F([1, 1, 0.625, 2.5])], opset=10, mode=mode)
    case.check(*onnxruntime_outputs(case), atol=1e-6)


def test_version_11_has_a_half_pixel_mode_for_nearest():
    x = np.arange(8, dtype=F).reshape(2, 4)
    attributes = {"coordinate_transformation_mode": "tf_half_pixel_for_nn", "nearest_mode": "ceil"}
    inputs = [x, F([]), F([]), [2, 3]]
    node("Resize", inputs, opset=11, **attributes).check(x[:, [1, 2, 3]])
    node("Resize", inputs, opset=13, **attributes).refused("tf_half_pixel_for_nn")


def test_upsample_takes_scales_from_attributes():
    x, expected = F([[[[0, 4]]]]), F([[[[0, 2, 4, 4]] * 3]])
    case = node("Upsample", [x], opset=1, mode="bilinear", height_scale=3.0, width_scale=2.0)
    case.check(expected)
    node("Upsample", [x], opset=7, mode="linear", scales=[1.0, 1.0, 3.0, 2.0]).check(expected)


def test_upsample_rounds_down_even_when_it_shrinks():
    node("Upsample", [F([0, 1, 2, 3]), F([0.625])], opset=9).check(F([0, 1]))


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (noise(2, 3), {}, "either scales or sizes"),
        (noise(2, 3), {"scales": [1, 1], "sizes": [2, 3]}, "cannot both be given"),
        (noise(2, 3), {"scales": [2]}, "scales must have 2 values"),
        (noise(2, 3), {"sizes": [2, 3], "axes": [1]}, "sizes must have 1 values"),
        (noise(2, 3), {"sizes": [2, 3], "axes": [1, -1]}, "twice"),
        (noise(2, 3), {"sizes": [2], "axes": [2]}, "out of range"),
        (noise(2, 3), {"sizes": [2, -1]}, "negative extent"),
        (noise(2, 3), {"scales": [1, 0]}, "cannot be scaled by 0"),
        (noise(2, 3), {"scales": [1, np.nan]}, "cannot be scaled by"),
        (noise(2, 3), {"scales": [1, 1e18]}, "cannot grow to"),
        (noise(2, 0), {"sizes": [2, 3]}, "is empty, and cannot grow"),
        (noise(2, 3), {"sizes": [2, 3], "roi": F([0, 1]), "coordinates": CROP}, "roi must have 4"),
        (np.array(["a"], object), {"sizes": [2], "mode": "linear"}, "cannot be interpolated"),
    ],
)
def test_refuses(x, arguments, message):
    resize(x, **arguments).refused(message)


def test_a_symmetric_position_that_is_whole_is_not_rounded_up():
    attributes = {"coordinates": "half_pixel_symmetric", "nearest_mode": "ceil"}
    # (pixel - 8.5) / 0.75 + 12, in whole numbers.
    expected = -((-4 * np.arange(18) - 2) // 3)
    resize(np.arange(25, dtype=np.float32), scales=[0.75], **attributes).check(np.float32(expected))
