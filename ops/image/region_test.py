"""RoiAlign, MaxRoiPool and NonMaxSuppression."""

import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs, parse

F = np.float32
IMAGES = F(np.random.default_rng(0).normal(size=(2, 35, 7, 9)))
# Inside, smaller than a pixel, across two borders, around the image, and far off it.
REGIONS = F(
    [[2, 1, 15, 11], [3, 3, 3.5, 3.2], [-7, 8.4, 6, 21], [-31, -42, 50, 61], [40, 40, 50, 50]]
)
OWNERS = np.int64([1, 0, 1, 0, 0])


@pytest.mark.parametrize("mode", ["avg", "max"])
@pytest.mark.parametrize("sampling_ratio", [0, 3])
@pytest.mark.parametrize("coordinates", ["half_pixel", "output_half_pixel"])
def test_roi_align(mode, sampling_ratio, coordinates):
    case = node(
        "RoiAlign",
        [IMAGES, REGIONS, OWNERS],
        opset=16,
        mode=mode,
        sampling_ratio=sampling_ratio,
        coordinate_transformation_mode=coordinates,
        output_height=2,
        output_width=3,
        spatial_scale=0.5,
    )
    case.check(*onnxruntime_outputs(case), atol=1e-5)


@pytest.mark.parametrize(("opset", "expected"), [(10, 2), (16, 1.5)])
def test_roi_align_shifts_regions_from_version_16(opset, expected):
    ramp = F([[[[0, 1, 2, 3, 4]]]])
    node("RoiAlign", [ramp, F([[1, 0, 3, 1]]), [0]], opset=opset).check(F([[[[expected]]]]))


def test_roi_align_ends_on_wild_regions():
    regions = F([[-1e30, -1e30, 1e30, 1e30], [0, 0, np.inf, 2], [np.nan, 0, 2, 2], [5, 5, 1, 1]])
    case = node("RoiAlign", [IMAGES, regions, [0, 0, 0, 0]], opset=22)
    case.check(np.zeros((4, 35, 1, 1), F))


def test_max_roi_pool():
    rois = np.column_stack([F(OWNERS), REGIONS])
    case = node("MaxRoiPool", [IMAGES, rois], opset=1, pooled_shape=[2, 3], spatial_scale=0.5)
    case.check(*onnxruntime_outputs(case))


def test_max_roi_pool_clamps_wild_regions():
    rois = F([[1, -1e30, -1e30, 1e30, 1e30], [0, np.nan, 0, 2, 2]])
    case = node("MaxRoiPool", [IMAGES, rois], opset=22, pooled_shape=[1, 1])
    case.check(F([IMAGES[1].max(axis=(1, 2)), np.zeros(35)])[..., None, None])


def test_no_regions():
    nothing = np.zeros((0, 35, 1, 1), F)
    node("RoiAlign", [IMAGES, REGIONS[:0], OWNERS[:0]], opset=22).check(nothing)
    node("MaxRoiPool", [IMAGES, np.zeros((0, 5), F)], opset=22, pooled_shape=[1, 1]).check(nothing)


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "message"),
    [
        ("RoiAlign", [REGIONS[:1], [2]], {}, "batch index 2 is out of range"),
        ("RoiAlign", [REGIONS[:1], [-1]], {}, "batch index -1 is out of range"),
        ("RoiAlign", [REGIONS, [0]], {}, r"rois must have shape \[1,4\]"),
        ("RoiAlign", [REGIONS[:1, :3], [0]], {}, r"rois must have shape \[1,4\]"),
        ("RoiAlign", [REGIONS, OWNERS], {"output_width": 0}, "output_width"),
        ("RoiAlign", [REGIONS, OWNERS], {"sampling_ratio": 2**62}, "above 1024"),
        ("MaxRoiPool", [F([[2, 0, 0, 1, 1]])], {"pooled_shape": [1, 1]}, "out of range"),
        ("MaxRoiPool", [F([[np.nan, 0, 0, 1, 1]])], {"pooled_shape": [1, 1]}, "out of range"),
        ("MaxRoiPool", [REGIONS], {"pooled_shape": [1, 1]}, r"rois must have shape \[5,5\]"),
        ("MaxRoiPool", [F([[0, 0, 0, 1, 1]])], {"pooled_shape": [1]}, "must have 2 values"),
    ],
)
def test_region_pools_refuse(op, inputs, attributes, message):
    node(op, [IMAGES, *inputs], opset=22, **attributes).refused(message)


def suppress(*inputs, **attributes):
    return node("NonMaxSuppression", inputs, opset=11, **attributes)


def rows(*selected):
    return np.int64(selected).reshape(-1, 3)


def test_each_image_has_its_own_boxes_and_each_class_its_own_limit():
    near, beside, far = [0, 0, 4, 4], [0, 1, 4, 5], [0, 10, 4, 14]
    boxes = F([[near, beside, far], [far, near, beside]])
    scores = F([[[0.9, 0.8, 0.7], [0.1, 0.6, 0.05]], [[0.9, 0.8, 0.7], [0.3, 0.4, 0.5]]])
    case = suppress(boxes, scores, constant(2), constant(0.5, F), constant(0.2, F))
    case.check(rows([0, 0, 0], [0, 0, 2], [0, 1, 1], [1, 0, 0], [1, 0, 1], [1, 1, 2], [1, 1, 0]))


@pytest.mark.parametrize("center_point_box", [0, 1])
def test_many_boxes_with_tied_scores(center_point_box):
    random = np.random.default_rng(1)
    boxes, scores = F(random.uniform(0, 9, (2, 200, 4))), F(random.integers(-9, 9, (2, 3, 200)))
    case = suppress(boxes, scores, [2**62], F([0.3]), center_point_box=center_point_box)
    case.check(*onnxruntime_outputs(case))


HALVES = F([[[0, 0, 1, 2], [0, 0, 1, 1], [5, 5, 5, 5]]])


@pytest.mark.parametrize(
    ("scores", "limits", "selected"),
    [
        ([3, 2, 1], [], []),
        ([3, 2, 1], [-1], []),
        ([3, 2, 1], [9], [0, 2]),
        ([3, 2, 1], [9, F(0.5)], [0, 1, 2]),
        ([3, 2, 1], [9, F(1), F(2)], [0]),
        ([3, 2, 1], [9, F([]), F([])], [0, 2]),
        ([np.nan, -np.inf, 1], [9], [2, 1]),
    ],
)
def test_thresholds(scores, limits, selected):
    suppress(HALVES, F([[scores]]), *limits).check(rows(*([0, 0, box] for box in selected)))


def test_no_boxes():
    suppress(np.zeros((2, 0, 4), F), np.zeros((2, 3, 0), F), 9).check(rows())


def test_later_nodes_see_how_many_were_selected():
    case = parse(
        """g (float[1, n, 4] boxes, float[1, 1, n] scores) => (int64[?, 3] y) {
            selected = NonMaxSuppression (boxes, scores, limit)
            y = Add (selected, selected)
        }""",
        opset=17,
        boxes=HALVES,
        scores=F([[[1, 2, 3]]]),
        limit=constant(9),
    )
    case.check(rows([0, 0, 4], [0, 0, 2]))


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([HALVES, F([[[1, 2]]])], r"need boxes of shape \[1,2,4\]"),
        ([HALVES[..., :3], F([[[1, 2, 3]]])], r"need boxes of shape \[1,3,4\]"),
        ([HALVES, F([[[1, 2, 3]]] * 2)], r"need boxes of shape \[2,3,4\]"),
        ([HALVES, F([[[1, 2, 3]]]), [1, 2]], "must be a scalar"),
        ([HALVES, F([[[1, 2, 3]]]), 1, F(1.5)], "from 0 to 1"),
    ],
)
def test_suppression_refuses(inputs, message):
    suppress(*inputs).refused(message)
