"""What the first input of a random graph holds. Each takes ordinary values and upsets some."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.differential.builder import Builder

Array = NDArray[Any]


def _few(graph: Builder, x: Array) -> NDArray[np.bool_]:
    """About two places: single elements, or all the channels of a pixel or a token."""
    shape = list(x.shape)
    if graph.chance(0.5):
        shape[1 if x.ndim == 4 else -1] = 1
    return np.broadcast_to(graph.random.random(shape) < 2 / np.prod(shape), x.shape)


def ordinary(graph: Builder, x: Array) -> Array:
    return x


def outliers(graph: Builder, x: Array) -> Array:
    large = graph.pick(1e2, -9999, 1e5)
    return np.where(_few(graph, x), large * (x if graph.chance(0.5) else 1), x)


def zeros(graph: Builder, x: Array) -> Array:
    """As padding leaves them, or as a ReLU does."""
    if graph.chance(0.5):
        return x * (graph.random.random(x.shape) < graph.pick(0.02, 0.3))
    axis = graph.pick(0, x.ndim - 2, x.ndim - 1)
    kept: NDArray[np.bool_] = np.indices(x.shape)[axis] < x.shape[axis] / 2
    return np.where(kept, x, 0)


def infinities(graph: Builder, x: Array) -> Array:
    graph.has_infinities = True
    return np.where(_few(graph, x), np.copysign(np.inf, x), x)


Kind = Callable[[Builder, Array], Array]
KINDS: tuple[Kind, ...] = (ordinary, ordinary, ordinary, outliers, outliers, zeros, infinities)
# Whether a large value overflows in 16 bits depends on where an engine rounds.
KINDS_OF_HALVES: tuple[Kind, ...] = (ordinary, ordinary, zeros, infinities)
