"""Conv, ConvTranspose, DeformConv and Col2Im."""

import itertools

import numpy as np
import pytest

from testing.cases import (
    Shapes,
    constant,
    node,
    onnxruntime_outputs,
    parse,
    reference_outputs,
    tenon,
)


def eighths(*shape):
    """Values whose products and sums are exact in any order."""
    return np.float32(np.random.default_rng(shape).integers(-16, 17, shape) / 8)


def check_with_fed_and_constant_weights(op, x, w, filters, **attributes):
    x, w, bias = eighths(*x), eighths(*w), eighths(filters)
    fed = node(op, [x, w, bias], opset=22, **attributes)
    expected = onnxruntime_outputs(fed)
    fed.check(*expected)
    node(op, [x, constant(w), constant(bias)], opset=22, **attributes).check(*expected)


CONVS = {
    "1-D": ((2, 3, 17), (5, 3, 4), {"strides": [3], "pads": [2, 1]}),
    "3-D": ((2, 2, 4, 5, 6), (3, 2, 2, 3, 2), {"strides": [1, 2, 2], "pads": [1, 0, 1, 0, 2, 1]}),
    "4-D": ((1, 2, 3, 3, 4, 3), (2, 2, 2, 1, 3, 2), {}),
    "pointwise": ((2, 40, 5, 3), (70, 40, 1, 1), {"strides": [2, 1]}),
    "groups": ((1, 6, 5, 5), (9, 2, 3, 3), {"group": 3, "pads": [1, 1, 1, 1]}),
    "depthwise": (
        (2, 19, 6, 7),
        (19, 1, 3, 3),
        {"group": 19, "strides": [2, 1], "pads": [1, 1, 1, 1]},
    ),
    "depthwise, two filters each": ((1, 3, 9), (6, 1, 3), {"group": 3}),
    "dilated": ((1, 2, 9, 8), (3, 2, 3, 2), {"dilations": [2, 3], "pads": [2, 0, 1, 4]}),
    "windows on padding alone": ((1, 2, 2, 2), (2, 2, 2, 2), {"pads": [3, 3, 3, 3]}),
    "kernel larger than the image": ((1, 2, 2), (2, 2, 5), {"pads": [2, 2]}),
    "odd SAME_LOWER": ((1, 2, 5, 6), (3, 2, 4, 3), {"auto_pad": "SAME_LOWER", "strides": [2, 2]}),
    "odd SAME_UPPER": ((1, 2, 5, 6), (3, 2, 4, 3), {"auto_pad": "SAME_UPPER", "strides": [2, 2]}),
    "VALID": ((1, 2, 5, 6), (3, 2, 4, 3), {"auto_pad": "VALID", "strides": [2, 2]}),
}


@pytest.mark.parametrize(("x", "w", "attributes"), CONVS.values(), ids=CONVS)
def test_conv(x, w, attributes):
    check_with_fed_and_constant_weights("Conv", x, w, w[0], **attributes)


def test_conv_pads_for_the_dilated_kernel():
    x, w = np.float32([[[1, 2, 3, 4]]]), np.float32([[[1, 10]]])
    case = node("Conv", [x, w], opset=22, auto_pad="SAME_LOWER", dilations=[3])
    case.check(np.float32([[[20, 30, 41, 2]]]))


TRANSPOSED = {
    "1-D": ((2, 3, 9), (3, 5, 8), {"strides": [4], "pads": [2, 2]}),
    "doubling": ((2, 20, 5, 6), (20, 7, 4, 4), {"strides": [2, 2], "pads": [1, 1, 1, 1]}),
    "3-D": ((2, 2, 3, 4, 2), (2, 3, 2, 3, 2), {"strides": [2, 1, 3], "pads": [1, 0, 0, 0, 2, 1]}),
    "4-D": ((1, 2, 2, 3, 2, 2), (2, 2, 2, 1, 3, 2), {"strides": [1, 2, 2, 1]}),
    "groups": ((2, 6, 4, 3), (6, 4, 3, 2), {"group": 3, "strides": [2, 2]}),
    "depthwise": (
        (1, 19, 3, 4),
        (19, 1, 4, 4),
        {"group": 19, "strides": [2, 2], "pads": [1, 1, 1, 1]},
    ),
    "dilated": ((1, 2, 4, 5), (2, 3, 3, 2), {"dilations": [2, 3], "strides": [2, 2]}),
    "gaps": ((1, 2, 3, 3), (2, 2, 1, 2), {"strides": [3, 4], "output_padding": [2, 1]}),
    "pads cut whole windows": ((1, 2, 7), (2, 2, 2), {"strides": [2], "pads": [5, 4]}),
    "odd SAME_UPPER": ((1, 2, 3, 4), (2, 3, 3, 5), {"auto_pad": "SAME_UPPER", "strides": [2, 2]}),
    "odd SAME_LOWER": ((1, 2, 3, 4), (2, 3, 3, 5), {"auto_pad": "SAME_LOWER", "strides": [2, 2]}),
    "output_shape": ((1, 2, 3, 4), (2, 3, 3, 3), {"output_shape": [6, 6], "strides": [2, 2]}),
    "output_shape and SAME_UPPER": (
        (1, 2, 4),
        (2, 3, 4),
        {"output_shape": [8], "output_padding": [1], "strides": [2], "auto_pad": "SAME_UPPER"},
    ),
    "blocks end within lines": ((3, 2, 13, 11), (2, 70, 5, 5), {"pads": [1, 2, 0, 1]}),
}


@pytest.mark.parametrize(("x", "w", "attributes"), TRANSPOSED.values(), ids=TRANSPOSED)
def test_conv_transpose(x, w, attributes):
    filters = w[1] * attributes.get("group", 1)
    check_with_fed_and_constant_weights("ConvTranspose", x, w, filters, **attributes)


def test_the_output_shape_of_conv_transpose_may_have_the_batch_and_the_channels():
    def case(output_shape):
        inputs = [eighths(1, 2, 3), eighths(2, 3, 3)]
        return node("ConvTranspose", inputs, opset=22, strides=[2], output_shape=output_shape)

    # Only older releases of ONNX Runtime take the whole shape.
    case([1, 3, 6]).check(*onnxruntime_outputs(case([6])))


@pytest.mark.parametrize("auto_pad", ["SAME_UPPER", "SAME_LOWER"])
def test_conv_transpose_keeps_its_size_with_a_kernel_shorter_than_the_stride(auto_pad):
    inputs = [np.float32([[[1, 2]]]), np.float32([[[3]]]), np.float32([10])]
    case = node("ConvTranspose", inputs, opset=22, strides=[3], auto_pad=auto_pad)
    case.check(np.float32([[[13, 10, 10, 16, 10, 10]]]))


@pytest.mark.parametrize("op", ["Conv", "ConvTranspose"])
def test_empty_batch(op):
    case = node(op, [eighths(0, 2, 5), constant(eighths(2, 2, 1))], opset=22)
    case.check(eighths(0, 2, 5))


@pytest.mark.parametrize(("op", "w"), [("Conv", (2, 0, 3)), ("ConvTranspose", (0, 2, 3))])
@pytest.mark.parametrize("given", [constant, np.asarray])
def test_no_channels_leave_the_bias(op, w, given):
    case = node(
        op, [eighths(1, 0, 2), given(eighths(*w)), np.float32([3, 4])], opset=22, pads=[1, 1]
    )
    case.check(np.float32([[[3, 3], [4, 4]]]))


def test_transposes_cancel_between_layers():
    case = parse(
        """g (float[n, 2, h, w] x) => (float[n, 2, ?, ?] y) {
            up = ConvTranspose <strides = [2, 2]> (x, first)
            offset = Conv (up, second)
            moved = DeformConv (up, third, offset)
            y = LpPool <kernel_shape = [2, 2]> (moved)
        }""",
        opset=22,
        x=eighths(1, 2, 3, 3),
        first=constant(eighths(2, 3, 2, 2)),
        second=constant(eighths(2, 3, 1, 1)),
        third=constant(eighths(2, 3, 1, 1)),
    )
    case.check(*onnxruntime_outputs(case))
    assert case.optimized_ops().count("Transpose") == 2


def test_conv_transpose_gives_the_same_bits_on_any_number_of_threads(tmp_path):
    random = np.random.default_rng(0)
    x, w = (np.float32(random.normal(size=shape)) for shape in [(1, 3, 40, 9), (3, 30, 5, 5)])
    case = node("ConvTranspose", [x, constant(w)], opset=22, shapes=[Shapes.FIXED])
    folder = case.lay_out(tmp_path / "case", "fixed", ())
    given = f"--input=x0={folder}/test_data_set_0/input_0.pb"
    for threads in (1, 3):
        output = tmp_path / str(threads)
        tenon("run", folder / "model.onnx", given, "--threads", threads, "--output-dir", output)
    (one,), (three,) = ((tmp_path / name).iterdir() for name in "13")
    assert one.read_bytes() == three.read_bytes()


@pytest.mark.parametrize(
    ("op", "shapes", "attributes", "message"),
    [
        ("Conv", [(2, 3), (2, 3)], {}, "must have rank 3 or more"),
        ("Conv", [(1, 2, 5), (3, 2, 1, 1)], {}, "need an input of rank 4"),
        ("Conv", [(1, 3, 5), (2, 2, 1)], {}, "has 3 channels"),
        ("Conv", [(1, 3, 5), (2, 1, 1)], {"group": 2}, "has 3 channels"),
        ("Conv", [(1, 4, 5), (3, 2, 1)], {"group": 2}, "cannot split 3 filters"),
        ("Conv", [(1, 2, 5), (3, 2, 1), (2,)], {}, "bias of shape"),
        ("Conv", [(1, 2, 5), (3, 2, 0)], {}, "kernel extent outside"),
        ("Conv", [(1, 2, 5), (3, 2, 2)], {"kernel_shape": [3]}, "does not match weights"),
        ("Conv", [(1, 2, 5), (3, 2, 2)], {"dilations": [5]}, "spans 6 does not fit"),
        ("Conv", [(1, 2, 5), (3, 2, 2)], {"pads": [1]}, "pads must have 2 values"),
        ("Conv", [(1, 2, 5), (3, 2, 2)], {"strides": [0]}, "strides"),
        ("Conv", [(1, 2, 5), (3, 2, 2)], {"strides": [2**62]}, "cannot hold values above"),
        (
            "Conv",
            [(1, 2, 5), (3, 2, 2)],
            {"auto_pad": "VALID", "pads": [1, 0]},
            "cannot be combined",
        ),
        ("ConvTranspose", [(1, 2, 5), (3, 2, 1)], {}, "has 2 channels"),
        ("ConvTranspose", [(1, 3, 5), (3, 2, 1)], {"group": 2}, "cannot split 3 channels"),
        ("ConvTranspose", [(1, 2, 5), (2, 3, 1), (3,)], {"group": 2}, "match 6 filters"),
        ("ConvTranspose", [(1, 2, 2), (2, 3, 2)], {"pads": [2, 1]}, "nothing is left"),
        ("ConvTranspose", [(1, 2, 2), (2, 3, 2)], {"output_shape": [3, 3]}, "must have 1 values"),
        ("ConvTranspose", [(1, 2, 2), (2, 3, 2)], {"output_padding": [0, 0]}, "have 1 values"),
        ("DeformConv", [(1, 2, 5), (3, 2, 2), (1, 2, 5)], {}, r"offset must have shape \[1,2,4\]"),
        ("DeformConv", [(1, 2, 5), (3, 2, 2), (1, 2, 4), (3,), (1, 4, 4)], {}, "mask must have"),
        ("DeformConv", [(1, 2, 5), (3, 2, 2), (1, 6, 4)], {"offset_group": 3}, "3 offset groups"),
    ],
)
def test_refuses(op, shapes, attributes, message):
    node(op, [eighths(*shape) for shape in shapes], opset=22, **attributes).refused(message)


def deform_conv(x, w, offset, mask, *, group, offset_group, strides, dilations, pads):
    """By its definition: each tap weighs every pixel with a tent around where it has moved."""
    batch, channels, *extents = x.shape
    kernel, outputs, axes = w.shape[2:], offset.shape[2:], len(extents)
    offset = offset.reshape(batch, offset_group, *kernel, axes, *outputs)
    mask = mask.reshape(batch, offset_group, *kernel, *outputs)
    y = np.zeros((batch, len(w), *outputs))
    for n, c, tap in itertools.product(range(batch), range(channels), np.ndindex(kernel)):
        move = (n, c * offset_group // channels, *tap)
        weights = mask[move][..., None]
        for axis, pixels in enumerate(np.indices(extents).reshape(axes, -1)):
            at = np.indices(outputs)[axis] * strides[axis] + tap[axis] * dilations[axis]
            at = at - pads[axis] + offset[move][axis]
            weights = weights * np.maximum(1 - abs(at[..., None] - pixels), 0)
        filters = np.split(np.arange(len(w)), group)[c // w.shape[1]]
        taps = w[filters, c % w.shape[1], *tap]
        y[n, filters] += np.multiply.outer(taps, weights @ x[n, c].ravel())
    return np.float32(y)


@pytest.mark.parametrize(
    ("x", "w", "outputs", "group", "offset_group", "stride", "dilation", "pad"),
    [
        ((2, 2, 7), (3, 2, 3), (3,), 1, 1, 2, 2, 1),
        ((2, 6, 4, 5), (4, 3, 2, 3), (5, 5), 2, 3, 1, 1, 1),
        ((1, 4, 1, 5), (4, 1, 1, 2), (1, 4), 4, 2, 1, 1, 0),
        ((1, 2, 3, 4, 3), (2, 2, 2, 2, 1), (2, 3, 3), 1, 2, 1, 1, 0),
        ((2, 70, 5, 6), (2, 70, 5, 5), (11, 12), 1, 1, 1, 1, 5),
    ],
)
def test_deform_conv(x, w, outputs, group, offset_group, stride, dilation, pad):
    axes, moves = len(outputs), offset_group * int(np.prod(w[2:]))
    offset, mask = eighths(x[0], moves * axes, *outputs), eighths(x[0], moves, *outputs)
    x, w = eighths(*x), eighths(*w)
    attributes = {
        "group": group,
        "offset_group": offset_group,
        "strides": [stride] * axes,
        "dilations": [dilation] * axes,
        "pads": [pad] * 2 * axes,
    }
    case = node("DeformConv", [x, constant(w), offset, None, mask], opset=22, **attributes)
    case.check(deform_conv(x, w, offset, mask, **attributes), atol=1e-5)


def test_deform_conv_reads_zero_far_away():
    x, offset = np.float32([[[1, 2, 3, 4]]]), np.float32([[[1e30, -np.inf, np.nan, 0.5]]])
    case = node("DeformConv", [x, np.float32([[[1]]]), offset], opset=22)
    case.check(np.float32([[[0, 0, 0, 2]]]))


@pytest.mark.parametrize(
    ("columns", "image", "block", "attributes"),
    [
        ((2, 12, 9), [4, 5], [2, 3], {}),
        (
            (1, 8, 15),
            [5, 6],
            [2, 2],
            {"strides": [2, 1], "dilations": [1, 3], "pads": [1, 0, 0, 2]},
        ),
        ((1, 8, 8), [3, 4, 2], [2, 2, 1], {"strides": [1, 2, 1]}),
    ],
)
@pytest.mark.parametrize("given", [constant, np.asarray])
def test_col2im(columns, image, block, attributes, given):
    case = node("Col2Im", [eighths(*columns), given(image), given(block)], opset=18, **attributes)
    case.check(*reference_outputs(case))


def test_col2im_wraps_integers():
    columns = np.int64([[[1, 2**63 - 1], [2, 2**53 + 1]]])
    case = node("Col2Im", [columns, [3], [2]], opset=18)
    case.check(np.int64([[[1, -(2**63) + 1, 2**53 + 1]]]))


@pytest.mark.parametrize(
    ("columns", "image", "block", "message"),
    [
        (eighths(1, 2, 3), [3], [2], "holds 2 blocks"),
        (eighths(1, 3, 2), [3], [2], "cannot split columns of 3"),
        (eighths(1, 2, 2), [3, 1], [2], "the same length"),
        (eighths(1, 2, 2), [3], [0], "is empty"),
        (eighths(1, 2, 2), [-3], [2], "negative extent"),
        (eighths(1, 4, 1), [3], [4], "does not fit"),
        (np.full((1, 2, 2), "a", object), [3], [2], "strings cannot be added"),
    ],
)
def test_col2im_refuses(columns, image, block, message):
    node("Col2Im", [columns, image, block], opset=18).refused(message)


def test_a_very_deep_window():
    random = np.random.default_rng(0)
    x, w = (
        random.integers(-2, 3, each).astype(np.float32)
        for each in [(1, 8000, 3, 4), (5, 8000, 3, 3)]
    )
    case = node("Conv", [x, constant(w)], opset=22, shapes=[Shapes.FIXED], pads=[1, 1, 1, 1])
    case.check(*onnxruntime_outputs(case), rtol=0, atol=0)


def test_empty_weights_in_countless_groups_are_refused():
    x, w = np.zeros((1, 1, 1), np.float32), constant(np.zeros((0, 1, 1), np.float32))
    node("Conv", [x, w], opset=22, group=2**40).refused("group")
