"""What a case folder cannot say of a CUDA kernel: what it refuses, and how it draws."""

import math

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, tenon

f32 = np.float32
COUNT = 40_000
IMAGE = np.ones((1, 1, 2, 2), f32)
LAYER = [np.ones((2, 1, 1), f32), np.ones((1, 1, 1), f32), np.ones((1, 1, 1), f32), None]


def run(case, folder, status=0):
    case.lay_out(folder, Shapes.FIXED, ())
    inputs = [
        f"--input={name}={folder}/test_data_set_0/input_{index}.pb"
        for index, name in enumerate(case.feeds)
    ]
    arguments = ("run", folder / "model.onnx", *inputs, "--device=cuda", "--output-dir", folder)
    return tenon(*arguments, status=status, program="TENON_ON_HOST").stderr


def drawn(folder, op, *inputs, **attributes):
    case = node(op, inputs, opset=22, **attributes)
    run(case, folder)
    return np.load(folder / f"{case.model.graph.output[0].name}.npy")


def assert_frequency(events, chance):
    # No seed can be given, so the bound is seven standard errors.
    assert abs(events.mean() - chance) <= 7 * math.sqrt(chance * (1 - chance) / events.size)


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "message"),
    [
        ("RNN", [*LAYER, np.int32([3])], {}, "a count of 3 is not from 0 to 2"),
        ("RNN", [*LAYER, np.int32([-1])], {}, "a count of -1"),
        ("RoiAlign", [IMAGE, f32([[0, 0, 1, 1]]), [-1]], {}, "index -1 is out of range"),
        ("MaxRoiPool", [IMAGE, f32([[1, 0, 0, 1, 1]])], {"pooled_shape": [1, 1]}, "batch index"),
        ("MaxUnpool", [IMAGE, np.full(IMAGE.shape, 4)], {"kernel_shape": [1, 1]}, "index 4"),
        ("ReverseSequence", [f32([[1], [2]]), [3]], {}, "a count of 3"),
        ("Compress", [f32([1, 2]), [True, False, True]], {}, "holds at 2, but there are only 2"),
        ("NonMaxSuppression", [np.ones((1, 1, 4), f32), f32([[[1]]]), [1], f32([2])], {}, "iou_"),
        ("Bernoulli", [f32([0.5, 1.5])], {}, "not a probability"),
        ("Multinomial", [f32([[0, 1], [0, np.nan]])], {}, "a logit is NaN"),
        ("Multinomial", [f32([[-np.inf]])], {}, "no class can be drawn"),
        ("Dropout", [IMAGE, f32(1), True], {}, "ratio must be"),
    ],
)
def test_refusals(tmp_path, op, inputs, attributes, message):
    assert message in run(node(op, inputs, opset=22, **attributes), tmp_path, status=1)


def test_normal_numbers_without_a_seed(tmp_path):
    x, again = (drawn(tmp_path / name, "RandomNormal", shape=[COUNT], mean=3.0) for name in "ab")
    for deviations in (-3, -1, 0, 0.5, 2):
        assert_frequency(x < 3 + deviations, (1 + math.erf(deviations / math.sqrt(2))) / 2)
    assert_frequency((x[::2] < 3) == (x[1::2] < 3), 0.5)
    assert_frequency((x < 3) == (again < 3), 0.5)


def test_uniform_numbers_without_a_seed(tmp_path):
    x = drawn(tmp_path, "RandomUniform", shape=[COUNT], low=-2.0, high=6.0)
    for limit in (-2, -1.9, 0, 3, 6):
        assert_frequency(x < limit, (limit + 2) / 8)


def test_classes_without_a_seed(tmp_path):
    logits = [np.log([1, 2, 5]) + 1000, [-np.inf, -800, -np.inf], [np.inf, 0, np.inf]]
    x = drawn(tmp_path, "Multinomial", constant(logits), sample_size=COUNT)
    for (row, outcome), chance in np.ndenumerate([[1 / 8, 2 / 8, 5 / 8], [0, 1, 0], [0.5, 0, 0.5]]):
        assert_frequency(x[row] == outcome, chance)
