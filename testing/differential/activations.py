"""Activations, in each of the ways that exporters spell them."""

import math

from testing.differential.builder import Term


def _gelu(x: Term) -> Term:
    graph = x.graph
    if graph.chance(0.2):
        return x.op("Gelu", approximate=graph.pick("none", "tanh"))
    if graph.chance(0.5):
        curve = (x / math.sqrt(2) if graph.chance(0.5) else x * math.sqrt(0.5)).op("Erf")
    else:
        cube = x.op("Pow", graph.constant(3)) if graph.chance(0.5) else x * x * x
        curve = ((x + cube * 0.044715) * math.sqrt(2 / math.pi)).op("Tanh")
    a, b, c = graph.shuffled(x, curve + 1.0, graph.constant(0.5))
    return a * b * c


def _swish(x: Term) -> Term:
    return x * (x if x.graph.chance(0.7) else x * 1.702).op("Sigmoid")


def _hard_swish(x: Term) -> Term:
    graph = x.graph
    if graph.chance(0.5):
        return x * x.op("HardSigmoid", alpha=0.2 if graph.spoils() else 1 / 6)
    sixths = (x + 3.0).op("Clip", 0.0, 6.0)
    return x * sixths / 6.0 if graph.chance(0.5) else x * (sixths / 6.0)


def _relu(x: Term) -> Term:
    return x.op("Relu")


def _clip(x: Term) -> Term:
    return x.op("Clip", *x.graph.pick((0.0, 6.0), (-1.0, None), (None, 0.5)))


def _leaky(x: Term) -> Term:
    return x.op("LeakyRelu", alpha=x.graph.pick(0.01, 0.2))


def _none(x: Term) -> Term:
    return x


ACTIVATIONS = (_gelu, _swish, _hard_swish, _relu, _clip, _leaky, _none)


def activate(x: Term) -> Term:
    return x.graph.pick(*ACTIVATIONS)(x)
