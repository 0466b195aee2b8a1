"""Rarer forms of attention, and a classifier's head. Each builds a small graph of its own."""

import numpy as np

from testing.differential.builder import Builder, Term


def _operands(graph: Builder, *shape: int) -> list[Term]:
    # With an open batch, each input would have one of its own.
    x = graph.input(graph.uniform(shape))
    return [x, x.op("Sin"), x.op("Cos")]


def _mask(graph: Builder, *shape: int) -> Term:
    return graph.constant(np.float32(-8) * (graph.uniform(shape) > 0.5))


def biased(graph: Builder) -> Term:
    q, k, v = _operands(graph, 2, 3, 9, 4)
    scores = q @ k.transpose(0, 1, 3, 2)
    if graph.chance(0.5):
        scores = (scores / 2.0).op("Tanh") * 2.0
    scores = scores + graph.weights(3, 9, 9) + _mask(graph, 9)
    return scores.op("Softmax") @ v


def windowed(graph: Builder) -> Term:
    q, k, v = _operands(graph, graph.pick(2, 4), 3, 9, 4)
    scores = q @ k.transpose(0, 1, 3, 2) * graph.weights(3, 1, 9 if graph.spoils() else 1)
    scores = (scores + graph.weights(3, 9, 9)).reshape(-1, 2, 3, 9, 9)
    scores = scores + _mask(graph, 1, 2, 3 if graph.spoils() else 1, 9, 9)
    return scores.reshape(-1, 3, 9, 9).op("Softmax") @ v


def channel_first(graph: Builder) -> Term:
    q, k, v = _operands(graph, 1, 4, 256)
    weights = (q.transpose(0, 2, 1) @ k).op("Softmax", axis=1 if graph.spoils() else 2)
    return v @ weights.transpose(0, 2, 1)


def packed(graph: Builder) -> Term:
    x = graph.input(graph.uniform([2, 7, 12], -2, 2))
    parts = (x @ graph.weights(12, 24, depth=12)).reshape(0, 0, 3, 2, 4).transpose(2, 0, 3, 1, 4)
    q, k, v = (parts.op("Gather", graph.constant(index, np.int64)) for index in (0, 1, -1))
    return (q @ k.transpose(0, 1, 3, 2)).op("Softmax") @ v


def classifier(graph: Builder) -> Term:
    x = graph.input(graph.uniform([2, 7, 12], -2, 2))
    y = (x @ graph.weights(12, 12, depth=12)).op("Tanh") + x
    y = y.op("LayerNormalization", graph.weights(12))
    if graph.chance(0.5):
        return y.op("Slice", [-2], [2**62], [1])
    return y.op("Gather", graph.constant(graph.pick(0, -1), np.int64), axis=1)


BLOCKS = (biased, windowed, channel_first, packed, classifier)
