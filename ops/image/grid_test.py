"""GridSample and AffineGrid."""

import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs, parse, reference_outputs

F = np.float32


def uniform(bound, *shape):
    return F(np.random.default_rng(shape).uniform(-bound, bound, shape))


def sample_line(values, coordinates, **attributes):
    grid = F(coordinates).reshape(1, -1, 1)
    return node("GridSample", [values.reshape(1, 1, -1), grid], opset=22, **attributes)


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("align_corners", [0, 1])
def test_planes_under_the_first_names_of_the_modes(mode, padding_mode, align_corners):
    attributes = {"mode": mode, "padding_mode": padding_mode, "align_corners": align_corners}
    case = node(
        "GridSample", [uniform(1, 2, 3, 4, 5), uniform(4, 2, 13, 11, 2)], opset=16, **attributes
    )
    case.check(*onnxruntime_outputs(case), atol=1e-5)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize(
    ("extents", "padding_mode"),
    [((5,), "reflection"), ((3, 1, 4), "reflection"), ((2, 3, 2, 3), "zeros")],
)
def test_any_rank(mode, extents, padding_mode):
    axes = len(extents)
    inputs = [uniform(1, 2, 2, *extents), uniform(1.2, 2, 5, *[1] * (axes - 1), axes)]
    case = node("GridSample", inputs, opset=22, mode=mode, padding_mode=padding_mode)
    case.check(*reference_outputs(case), atol=1e-5)


def test_nearest_rounds_halves_to_even():
    case = sample_line(F([1, 2, 3, 4]), [-1, -0.5, 0, 0.5, 1], mode="nearest")
    case.check(F([[[1, 1, 3, 3, 0]]]))


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize(
    ("padding_mode", "expected"),
    [("zeros", [0, 0, 0, 0]), ("border", [7, 7, 7, 0]), ("reflection", [7, 0, 0, 0])],
)
def test_wild_coordinates(mode, padding_mode, expected):
    coordinates = [1e30, np.inf, -np.inf, np.nan]
    case = sample_line(F([7, 7, 7]), coordinates, mode=mode, padding_mode=padding_mode)
    case.check(F([[expected]]))


def test_one_pixel_reflects_onto_itself():
    case = sample_line(F([7]), [-3, 0.4], mode="cubic", padding_mode="reflection", align_corners=1)
    case.check(F([[[7, 7]]]))


def test_integers_truncate_and_saturate():
    sample_line(np.int8([-3, 0, 3]), [-0.5, 0.5], align_corners=1).check(np.int8([[[-1, 1]]]))
    case = sample_line(np.uint8([0, 0, 255, 255]), [-0.5, 0.5], mode="cubic", padding_mode="border")
    case.check(np.uint8([[[0, 255]]]))
    sample_line(np.int64([2**53 + 1, 0]), [-1], align_corners=1).check(np.int64([[[2**53 + 1]]]))


def test_a_flat_integer_image_stays_flat():
    inputs = [np.full((1, 1, 5, 7), 101, np.int32), uniform(1, 1, 9, 9, 2)]
    case = node("GridSample", inputs, opset=22, mode="cubic", padding_mode="border")
    case.check(np.full((1, 1, 9, 9), 101, np.int32))


def test_empty_tensors():
    sample_line(F([]), [0], padding_mode="border").check(F([[[0]]]))
    sample_line(F([1]), []).check(F([[[]]]))


@pytest.mark.parametrize("grid", [(2, 3, 3, 2), (1, 3, 3, 3), (1, 3, 2)])
def test_refuses_a_grid_of_another_shape(grid):
    case = node("GridSample", [uniform(1, 1, 2, 3, 3), uniform(1, *grid)], opset=22)
    case.refused(r"need a grid of rank 4 and shape \[1,...,2\]")


def test_refuses_to_interpolate_strings():
    sample_line(np.array(["a"], object), [0]).refused("cannot be interpolated")


@pytest.mark.parametrize("align_corners", [0, 1])
def test_the_identity_map_samples_the_image_itself(align_corners):
    x = uniform(1, 1, 2, 3, 1, 4)
    case = parse(
        f"""g (float[1, c, d, h, w] x) => (float[1, c, d, h, w] y) {{
            size = Shape (x)
            grid = AffineGrid <align_corners = {align_corners}> (theta, size)
            y = GridSample <align_corners = {align_corners}> (x, grid)
        }}""",
        opset=22,
        x=x,
        theta=constant([np.eye(3, 4)], F),
    )
    case.check(x, atol=1e-6)


def test_a_lone_pixel_is_at_zero():
    case = node(
        "AffineGrid", [F([[[1, 0, 0], [0, 1, 5]]]), [1, 1, 1, 2]], opset=20, align_corners=1
    )
    case.check(F([[[[-1, 5], [1, 5]]]]))


@pytest.mark.parametrize(
    ("theta", "size", "message"),
    [
        ((1, 2, 3), [1, 1, 2], "4 or 5 values"),
        ((1, 2, 3), [2, 1, 2, 2], r"theta must have shape \[2,2,3\]"),
        ((1, 2, 3), [1, 1, 2, 2, 2], r"theta must have shape \[.,3,4\]"),
        ((1, 2, 3), [1, 1, -2, 2], "negative extent"),
    ],
)
def test_affine_grid_refuses(theta, size, message):
    node("AffineGrid", [uniform(1, *theta), size], opset=20).refused(message)


def test_image_decoder_says_what_to_do_instead():
    node("ImageDecoder", [np.uint8([0])], opset=20).refused("decode images beforehand")
