import numpy as np

from testing.cases import reference_outputs
from testing.matrix import Matrix, Oracle

matrix = Matrix(__file__)


@matrix.recipe("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss")
def loss(cell):
    scores, labels = cell.tensor("T", (3, 4, 5), -2, 0), cell.tensor("Tind", (3, 5), 0, 3)
    weights = cell.tensor("T", [4], 0.5, 1)
    outputs = len(cell.version.outputs)
    yield cell.node([scores, labels], outputs=outputs, oracle=Oracle.REFERENCE)
    for reduction in ("none", "sum", "mean"):
        yield cell.node(
            [scores, labels, weights], reduction=reduction, ignore_index=1, oracle=Oracle.REFERENCE
        )


@matrix.recipe("Adagrad", "Adam", "Momentum")
def optimizer(cell):
    states = 2 if cell.op == "Adam" else 1
    attributes = {
        "Adagrad": {"decay_factor": 0.25},
        "Adam": {"alpha": 0.75, "beta": 0.875, "norm_coefficient_post": 0.125},
        "Momentum": {"alpha": 0.75, "beta": 0.5, "mode": "nesterov"},
    }[cell.op]
    tensors = [cell.tensor("T3", (3, 7), 0, 2) for _ in range(2 + states)]
    for steps in (0, 3):
        inputs = [np.array(0.25, cell.dtype("T1")), np.array(steps), *tensors]
        how = {"outputs": 1 + states, "norm_coefficient": 0.5, **attributes}
        # The reference evaluator lets the types of the rate and the count reach its outputs.
        outputs = reference_outputs(cell.node(inputs, **how).case)
        yield cell.node(inputs, expected=[each.astype(cell.dtype("T3")) for each in outputs], **how)


@matrix.recipe("Gradient")
def gradient(cell):
    cell.impossible("Tenon does not differentiate graphs")


test_matrix = matrix.test()
