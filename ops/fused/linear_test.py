"""Each format of weights, with each way to read the input and each kind of steps after it."""

import ml_dtypes
import numpy as np
import pytest

from testing.cases import Shapes, constant, node

INPUTS = [
    *["X", "W", "B", "residual", "W2", "B2", "W3", "B3", "X_scale", "X_zero_point"],
    *(
        f"{each}{branch}_{part}"
        for branch in ["", 2, 3]
        for each in "WY"
        for part in ["scale", "zero_point"]
    ),
]
FLOATS = {"float32": np.float32, "float16": np.float16, "bfloat16": ml_dtypes.bfloat16}
FORMATS = [*FLOATS, "int8", "4-bit", "8-bit"]
BLOCK = 16


class Layer:
    """Small whole numbers and powers of two, so that every sum is exact."""

    def __init__(self, kind, rows, pieces, *, scaled=False, source=constant):
        self.kind, self.source, self.random = kind, source, np.random.default_rng(0)
        self.inputs, self.attributes = {}, {}
        parts = [self.whole(2, rows, depth) for depth in pieces]
        self.x = np.concatenate(parts, -1)
        if kind == "int8":
            parts = [np.uint8(each + 100) for each in parts]
            self.inputs["X_zero_point"] = np.uint8(100)
        self.inputs["X"], *self.more = parts
        if scaled:
            scale = np.float32(0.5) if kind == "int8" else self.powers(2, 1, sum(pieces))
            self.inputs["X_scale"], self.x = scale, self.x * scale

    def whole(self, *shape):
        return np.float32(self.random.integers(-2, 3, shape))

    def powers(self, *shape):
        return np.float32(2.0 ** self.random.integers(-1, 1, shape))

    def branch(self, number, columns):
        """Adds weights and a bias, and returns what they make of the input."""
        depth = self.x.shape[-1]
        w, bias = self.whole(depth, columns), self.whole(columns)
        if self.kind in FLOATS:
            operands = {"": w.astype(FLOATS[self.kind])}
        elif self.kind == "int8":
            scale = self.powers(columns)
            operands = {"": np.int8(w + 3), "_scale": scale, "_zero_point": np.int8(3)}
            w = w * scale
        else:
            bits, blocks = int(self.kind[0]), -(-depth // BLOCK)
            scale = self.powers(columns, blocks)
            codes = np.uint8(np.pad(w.T, [(0, 0), (0, -depth % BLOCK)]) + 2 ** (bits - 1))
            if bits == 4:
                codes = codes[:, ::2] | codes[:, 1::2] << 4
            operands = {"": np.ascontiguousarray(codes).view(np.uint32), "_scale": scale}
            self.attributes |= {"transposed": 1, "bits": bits, "block_size": BLOCK, "depth": depth}
            w = w * scale.repeat(BLOCK, 1).T[:depth]
        self.inputs |= {f"W{number}{part}": self.source(each) for part, each in operands.items()}
        self.inputs[f"B{number}"] = bias
        return self.x @ w + bias

    def case(self, **attributes):
        inputs = [*(self.inputs.get(name) for name in INPUTS), *self.more]
        while inputs[-1] is None:
            inputs.pop()
        attributes = self.attributes | attributes
        return node("tenon.Linear", inputs, opset=1, shapes=[Shapes.FIXED], **attributes)

    def check(self, *expected, **attributes):
        self.case(outputs=len(expected), **attributes).check(*expected, rtol=0, atol=0)


READINGS = {
    "one row": {"rows": 1, "pieces": [40]},
    "many rows": {"rows": 131, "pieces": [9]},
    "scaled": {"rows": 25, "pieces": [400], "scaled": True},
    "side by side": {"rows": 65, "pieces": [16, 32, 16]},
    "uneven and scaled": {"rows": 7, "pieces": [1, 300], "scaled": True},
}


@pytest.fixture(params=[(kind, reading) for kind in FORMATS for reading in READINGS], ids=str)
def layer(request):
    kind, reading = request.param
    return Layer(kind, **READINGS[reading])


def test_a_residual_and_a_clamp(layer):
    y = layer.branch("", 150)
    layer.inputs["residual"] = residual = layer.whole(*y.shape)
    layer.check(np.clip(y + residual, -1, 9), min=-1.0, max=9.0)


def test_a_gate(layer):
    layer.check(np.maximum(layer.branch("", 300), 0) * layer.branch(2, 300), min=0.0, gated=1)


def test_three_branches(layer):
    layer.check(layer.branch("", 70), layer.branch(2, 3), layer.branch(3, 130))


@pytest.mark.parametrize("kind", FORMATS)
def test_weights_that_a_run_brings(kind):
    layer = Layer(kind, 5, [40], source=lambda each: each)
    layer.check(layer.branch("", 70), layer.branch(2, 3))


def test_each_branch_is_quantised_with_its_own_scale():
    layer, expected = Layer("int8", 9, [40]), []
    for number, scale in [("", 0.5), (2, 0.125)]:
        y = layer.branch(number, 33) / scale + 5
        layer.inputs |= {f"Y{number}_scale": np.float32(scale), f"Y{number}_zero_point": np.int8(5)}
        expected.append(np.int8(np.clip(y, -128, 127)))
    layer.check(*expected)


@pytest.mark.parametrize("kind", [*FLOATS, "int8"])
@pytest.mark.parametrize(("rows", "depth", "columns"), [(0, 4, 5), (3, 0, 5), (3, 4, 0)])
def test_empty_operands(kind, rows, depth, columns):
    layer = Layer(kind, rows, [depth])
    layer.check(layer.branch("", columns))


@pytest.mark.parametrize(
    ("kind", "changes", "attributes", "message"),
    [
        ("float32", {"W_scale": np.float32(1)}, {}, "do not suit"),
        ("float32", {}, {"gated": 1}, "do not suit"),
        ("float32", {"X_scale": np.float32([1])}, {}, "X_scale must have shape"),
        ("int8", {"W_scale": None}, {}, "do not suit"),
        ("int8", {"W_scale": np.float32([1, 2])}, {}, "must have shape"),
        ("int8", {"Y_scale": np.float32(1)}, {}, "do not suit"),
        ("4-bit", {}, {"bits": 3}, "do not suit"),
        ("4-bit", {}, {"depth": 64}, "W must have shape"),
        ("4-bit", {"W_zero_point": np.zeros((5, 9), np.uint8)}, {}, "W_zero_point must have shape"),
    ],
)
def test_refusals(kind, changes, attributes, message):
    layer = Layer(kind, 2, [32])
    layer.branch("", 5)
    layer.inputs |= changes
    layer.case(**attributes).refused(message)
