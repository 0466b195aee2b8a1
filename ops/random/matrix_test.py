"""A whole seed gives the sequence of NumPy's RandomState, so every draw is known."""

import numpy as np
from numpy.random import RandomState

from testing.matrix import SHAPES, Matrix

matrix = Matrix(__file__)
SEED = 11


def uniform(shape):
    return RandomState(SEED).random_sample(shape)


@matrix.recipe("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike")
def distribution(cell):
    is_like, output = cell.op.endswith("Like"), cell.version.outputs[0].type
    for shape in SHAPES:
        expected = (
            RandomState(SEED).standard_normal(shape) if "Normal" in cell.op else uniform(shape)
        )
        yield cell.node(
            [cell.tensor("T1", shape)] if is_like else [],
            shape=None if is_like else list(shape),
            dtype=cell.code(output),
            seed=float(SEED),
            expected=[np.array(expected).astype(cell.dtype(output))],
        )


@matrix.recipe("Bernoulli")
def bernoulli(cell):
    for shape in SHAPES:
        chances = cell.tensor("T1", shape, 0, 1)
        events = np.array(uniform(shape) < chances.astype(np.float64))
        yield cell.node([chances], seed=float(SEED), expected=[events.astype(chances.dtype)])
        expected = [events.astype(cell.dtype("T2"))]
        yield cell.node([chances], dtype=cell.code("T2"), seed=float(SEED), expected=expected)


@matrix.recipe("Multinomial")
def multinomial(cell):
    logits = cell.tensor("T1", (3, 5), -1, 1)
    sums = np.exp(logits.astype(np.float64)).cumsum(1)
    classes = (uniform((3, 7, 1)) >= (sums / sums[:, -1:])[:, None]).sum(2, cell.dtype("T2"))
    yield cell.node(
        [logits], sample_size=7, dtype=cell.code("T2"), seed=float(SEED), expected=[classes]
    )


@matrix.recipe("Dropout", "TrainingDropout")
def dropout(cell):
    for shape in SHAPES:
        x = cell.tensor("T", shape)
        if cell.op == "Dropout":
            mask = np.ones(shape, cell.dtype(cell.version.outputs[1].type))
            is_test = 1 if cell.has("is_test") else None
            yield cell.node([x], outputs=2, is_test=is_test, expected=[x, mask])
        if cell.has("seed"):
            mask = np.array(uniform(shape) >= 0.5)
            y = np.array(2 * x.astype(np.float64) * mask).astype(x.dtype)
            inputs = [x, np.array(0.5, cell.dtype("T1")), np.array(True)]
            yield cell.node(inputs, outputs=2, seed=SEED, expected=[y, mask])


test_matrix = matrix.test()
