import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs, parse, reference_outputs

RANDOM = np.random.default_rng(0)
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
NAMES = ["X", "W", "R", "B", "sequence_lens", "initial_h", "initial_c", "P"]


def operands(op, *, directions=1, steps=4, batch=3, inputs=2, hidden=5, dtype=np.float32):
    """Every input but the lengths, by name."""
    width = GATES[op] * hidden
    shapes = {
        "X": (steps, batch, inputs),
        "W": (directions, width, inputs),
        "R": (directions, width, hidden),
        "B": (directions, 2 * width),
        "initial_h": (directions, batch, hidden),
    }
    if op == "LSTM":
        shapes |= {"initial_c": shapes["initial_h"], "P": (directions, 3 * hidden)}
    values = {name: RANDOM.uniform(-1, 1, shape).astype(dtype) for name, shape in shapes.items()}
    values["R"] /= max(hidden, 1) ** 0.5
    return values


def layer(op, values, *, packed=False, opset=22, **attributes):
    is_lstm = op == "LSTM"
    if packed:
        values = values | {name: constant(values[name]) for name in "WR"}
    inputs = [values.get(name) for name in NAMES[: 8 if is_lstm else 6]]
    return node(op, inputs, opset=opset, outputs=3 if is_lstm else 2, **attributes)


def ask_onnxruntime(op, values, **attributes):
    return onnxruntime_outputs(layer(op, values, hidden_size=values["R"].shape[2], **attributes))


def check(op, values, **attributes):
    expected = ask_onnxruntime(op, values, **attributes)
    for packed in [False, True]:
        layer(op, values, packed=packed, **attributes).check(*expected, atol=1e-5)


@pytest.mark.parametrize("op", GATES)
@pytest.mark.parametrize("direction", ["forward", "reverse", "bidirectional"])
@pytest.mark.parametrize("lengths", [[4, 1, 3], [2, 0, 1]])
def test_padding_is_never_read(op, direction, lengths):
    values = operands(op, directions=2 if direction == "bidirectional" else 1)
    values["sequence_lens"] = np.int32(lengths)
    expected = ask_onnxruntime(op, values, direction=direction)
    for sequence, length in enumerate(lengths):
        values["X"][length:, sequence] = np.nan
    layer(op, values, direction=direction).check(*expected, atol=1e-5)


@pytest.mark.parametrize("op", GATES)
def test_batch_first(op):
    values = operands(op, directions=2) | {"sequence_lens": np.int32([2, 4, 3])}
    y, *states = ask_onnxruntime(op, values, direction="bidirectional")
    for name in values.keys() & {"X", "initial_h", "initial_c"}:
        values[name] = values[name].swapaxes(0, 1)
    case = layer(op, values, direction="bidirectional", layout=1)
    case.check(y.transpose(2, 0, 1, 3), *(each.swapaxes(0, 1) for each in states), atol=1e-5)


@pytest.mark.parametrize(
    ("op", "attributes"), [*((op, {}) for op in GATES), ("GRU", {"linear_before_reset": 1})]
)
@pytest.mark.parametrize(
    ("directions", "batch", "hidden"), [(2, 70, 133), (1, 1, 301), (1, 1200, 31)]
)
def test_a_layer_large_enough_for_threads(op, attributes, directions, batch, hidden):
    values = operands(op, directions=directions, steps=3, batch=batch, inputs=9, hidden=hidden)
    check(op, values, direction="bidirectional" if directions == 2 else "forward", **attributes)


@pytest.mark.parametrize(
    ("op", "absent", "attributes"),
    [
        ("RNN", ["B", "initial_h"], {"activations": ["Relu", "Tanh"]}),
        ("RNN", [], {"clip": 0.3}),
        ("GRU", [], {"linear_before_reset": 1}),
        ("GRU", ["B", "initial_h"], {"linear_before_reset": 1}),
        ("GRU", ["B"], {"clip": 0.3}),
        ("GRU", [], {"clip": 0.3, "linear_before_reset": 1}),
        ("LSTM", ["B", "initial_h", "initial_c", "P"], {}),
        ("LSTM", ["initial_h"], {"input_forget": 1}),
        ("LSTM", [], {"clip": 0.3}),
        (
            "LSTM",
            [],
            {
                "activations": ["HardSigmoid", "Tanh", "Elu", "Sigmoid", "ScaledTanh", "Affine"],
                "activation_alpha": [0.3, 0.5, 0.7, 0.9],
                "activation_beta": [0.4, 0.6, 0.1],
            },
        ),
    ],
)
def test_options(op, absent, attributes):
    values = {name: each for name, each in operands(op, directions=2).items() if name not in absent}
    check(op, values, direction="bidirectional", **attributes)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("Relu", lambda x: np.maximum(x, 0)),
        ("tanh", np.tanh),
        ("Sigmoid", lambda x: (1 + np.tanh(x / 2)) / 2),
        ("Affine", lambda x: x),
        ("LeakyRelu", lambda x: np.maximum(x, x / 100)),
        ("ThresholdedRelu", lambda x: np.where(x >= 1, x, 0)),
        ("ScaledTanh", np.tanh),
        ("HardSigmoid", lambda x: np.clip(x / 5 + 0.5, 0, 1)),
        ("Elu", lambda x: np.maximum(x, 0) + np.expm1(np.minimum(x, 0))),
        ("Softsign", lambda x: x / (1 + abs(x))),
        ("Softplus", lambda x: np.logaddexp(x, 0)),
    ],
)
def test_activations_with_their_defaults(name, function, dtype):
    x = np.array([-1000, -2, -0.5, 0, 0.5, 1, 2, 1000, np.nan], dtype).reshape(1, -1, 1)
    one = np.ones((1, 1, 1), dtype)
    node("RNN", [x, one, one], opset=22, activations=[name]).check(function(x)[None])


@pytest.mark.parametrize("op", GATES)
def test_float64_keeps_its_precision(op):
    case = layer(op, operands(op, dtype=np.float64), hidden_size=5)
    # The reference evaluator has no Y_c.
    for model in case.forms.values():
        del model.graph.output[2:], model.graph.node[0].output[2:]
    case.check(*reference_outputs(case), rtol=1e-12, atol=1e-13)


def test_only_the_final_state():
    values = operands("GRU") | {"sequence_lens": np.int32([4, 2, 1])}
    graph = """g (float[4,3,2] X, int32[3] sequence_lens) => (float[1,3,5] y_h) {
        "", y_h = GRU <direction = "reverse", hidden_size = 5> (X, W, R, B, sequence_lens)
    }"""
    weights = {name: constant(values[name]) for name in "WRB"}
    case = parse(graph, opset=14, X=values["X"], sequence_lens=values["sequence_lens"], **weights)
    case.check(*onnxruntime_outputs(case), atol=1e-5)


@pytest.mark.parametrize("op", GATES)
@pytest.mark.parametrize("empty", ["steps", "batch", "hidden"])
def test_empty_extents(op, empty):
    values = operands(op, **{empty: 0})
    state = np.zeros_like(values["initial_h"])
    y = np.zeros((len(values["X"]), *state.shape), np.float32)
    layer(op, values, packed=True).check(y, *[state] * (2 if op == "LSTM" else 1))


def test_no_inputs_are_like_inputs_of_zero():
    values = operands("GRU")
    expected = ask_onnxruntime("GRU", values | {"X": 0 * values["X"]})
    layer("GRU", values | {name: values[name][..., :0] for name in "XW"}).check(
        *expected, atol=1e-5
    )


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("W", (1, 20, 3)),
        ("W", (2, 20, 2)),
        ("R", (1, 3, 5)),
        ("B", (1, 20)),
        ("initial_h", (1, 1, 5)),
        ("initial_c", (3, 1, 5)),
        ("P", (1, 20)),
    ],
)
def test_wrong_shapes(name, shape):
    values = operands("LSTM") | {name: np.zeros(shape, np.float32)}
    layer("LSTM", values, packed=True).refused(f"input {name} must have shape")


@pytest.mark.parametrize(
    ("lengths", "message"),
    [([1, 5, 1], "5 is not from 0 to 4"), ([1, -1, 1], "-1 is not from"), ([1], "must have shape")],
)
def test_wrong_lengths(lengths, message):
    layer("GRU", operands("GRU") | {"sequence_lens": np.int32(lengths)}).refused(message)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"hidden_size": 4}, "input R must have shape"),
        ({"hidden_size": 2**62}, "input R must have shape"),
        ({"direction": "bidirectional"}, "input R must have shape"),
        ({"direction": "foward"}, "is not one of"),
        ({"activations": ["Tanh"]}, "number of activations must be 2, not 1"),
        ({"activations": ["Sigmoid", "Gelu"]}, '"Gelu" is not an activation'),
        ({"clip": -1.0}, "clip must be at least 0"),
    ],
)
def test_wrong_attributes(attributes, message):
    layer("GRU", operands("GRU"), packed=True, **attributes).refused(message)
