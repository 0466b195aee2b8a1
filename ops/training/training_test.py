"""What the conformance suite leaves out of the losses and optimisers."""

import numpy as np
import pytest

from testing.cases import constant, node, parse

LOSSES = ["NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"]
DOMAIN = "ai.onnx.preview.training"


def floats(values):
    return np.array(values, np.float32)


def uniform(*shape):
    return np.random.default_rng(shape).uniform(0.5, 2, shape).astype(np.float32)


@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
def test_loss_of_many_samples(reduction):
    scores, weights = -uniform(7, 3, 5003), uniform(3)
    labels = np.random.default_rng(0).integers(-1, 3, (7, 5003), np.int32)
    applied = np.where(labels < 0, 0, weights[labels]).astype(np.float64)
    losses = -np.take_along_axis(scores, labels[:, None], 1)[:, 0] * applied
    expected = {"none": losses, "sum": losses.sum(), "mean": losses.sum() / applied.sum()}
    case = node(
        LOSSES[0], [scores, labels, weights], opset=22, reduction=reduction, ignore_index=-1
    )
    case.check(floats(expected[reduction]), rtol=2e-7)


@pytest.mark.parametrize("op", LOSSES)
@pytest.mark.parametrize("samples", [0, 2])
@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
def test_loss_when_no_sample_counts(op, samples, reduction):
    inputs = [np.full((samples, 3), -np.inf, np.float32), np.full(samples, 1)]
    expected = {"none": np.zeros(samples), "sum": 0, "mean": np.nan}[reduction]
    node(op, inputs, opset=13, reduction=reduction, ignore_index=1).check(floats(expected))


def test_cross_entropy_of_scores_far_apart():
    scores = floats([[1000, 0, -np.inf], [-500, -700, -500]])
    case = node(LOSSES[1], [scores, np.array([1, 2])], opset=13, outputs=2, reduction="none")
    log_probabilities = floats([[0, -1000, -np.inf], np.array([0, -200, 0]) - np.log(2)])
    case.check(floats([1000, np.log(2)]), log_probabilities)


@pytest.mark.parametrize("op", LOSSES)
@pytest.mark.parametrize(
    ("inputs", "error"),
    [
        ([uniform(2, 3), [0, 3]], "label 3 is out of range"),
        ([uniform(2, 3), [-1, 0]], "label -1 is out of range"),
        ([uniform(2, 0), [0, 0]], "0 classes"),
        ([uniform(2, 3), [0, 1, 2]], "need labels of shape"),
        ([uniform(2, 3, 1), [0, 1]], "need labels of shape"),
        ([uniform(2, 3), [0, 1], uniform(2)], "2 weights for 3 classes"),
        ([uniform(3), 0], "rank"),
    ],
)
def test_bad_losses_are_refused(op, inputs, error):
    node(op, inputs, opset=13).refused(error)


def optimizer(op, steps, tensors, outputs, **attributes):
    inputs = [floats(0.5), np.array(steps), *tensors]
    return node(f"{DOMAIN}.{op}", inputs, opset=1, outputs=outputs, **attributes)


@pytest.mark.parametrize(("steps", "beta"), [(0, 1), (4, 0.25)])
def test_momentum_takes_the_whole_first_gradient(steps, beta):
    x, gradient, momentum = uniform(3, 5)
    attributes = {"alpha": 0.75, "beta": 0.25, "norm_coefficient": 0.0, "mode": "standard"}
    case = optimizer("Momentum", steps, [x, gradient, momentum], 2, **attributes)
    momentum = 0.75 * momentum + beta * gradient
    case.check(x - 0.5 * momentum, momentum)


def test_the_first_step_of_adam_moves_each_element_by_the_rate():
    x, gradient, zeros = floats([1, 2]), floats([100, -4]), floats([0, 0])
    case = optimizer("Adam", 1, [x, gradient, zeros, zeros], 3, alpha=0.5, beta=0.75)
    case.check(floats([0.5, 2.5]), gradient / 2, gradient**2 / 4)


def test_tensors_differ_in_type_and_broadcast():
    tensors = [floats([[1], [2]]), np.array(5.0)]
    gradients = [floats([3, -3]), floats(4)]
    squares = [np.array(16.0), np.array(9.0)]
    optimizer("Adagrad", 0, [*tensors, *gradients, *squares], 4, epsilon=0.0).check(
        floats([[0.7, 1.3], [1.7, 2.3]]), np.array(4.6), np.full((2, 2), 25.0), np.array(25.0)
    )


@pytest.mark.parametrize(
    ("steps", "tensors", "outputs", "error"),
    [
        (0, uniform(4, 2), 2, "needs 3 inputs"),
        (0, uniform(2, 2), 1, "needs 3 inputs"),
        (0, uniform(3, 2), 3, "2 outputs"),
        (0, [uniform(2), uniform(2), uniform(3)], 2, "broadcast"),
        ([0, 1], uniform(3, 2), 2, "T must have one element"),
    ],
)
def test_bad_optimizers_are_refused(steps, tensors, outputs, error):
    optimizer("Adagrad", steps, tensors, outputs).refused(error)


def test_gradient_is_refused():
    case = parse(
        f"""g (float x) => (float slope) {{
            y = Mul(x, two)
            slope = {DOMAIN}.Gradient <xs = ["x"], y = "y"> (x)
        }}""",
        opset=1,
        x=floats(3),
        two=constant(2, np.float32),
    )
    case.refused("Tenon does not differentiate graphs")
