"""Random graphs that are rich in what the passes fuse, and in near misses.

As a program, it joins those of some seeds into one model: graphs.py FIRST COUNT FILE
"""

import sys
from collections.abc import Callable, Iterable, Sequence

import ml_dtypes
import numpy as np
import onnx

from testing.cases import Case
from testing.cases.values import Value
from testing.differential import heads, images, inputs, narrow, sequences
from testing.differential.builder import Builder, Shape, Term, make_model


def random_case(seed: int) -> Case:
    graph = Builder(seed)
    batch = graph.pick(1, 1, 2, 3)
    shape: Shape
    blocks: Sequence[Callable[[Term, Shape], tuple[Term, Shape]]]
    if graph.chance(0.5):
        blocks = images.BLOCKS
        shape = (batch, graph.pick(*images.CHANNELS), graph.pick(1, 4, 7, 12), graph.pick(5, 8, 15))
    else:
        blocks = sequences.BLOCKS
        shape = (batch, graph.pick(1, 3, 7, 20), graph.pick(*sequences.WIDTHS))
    is_half = graph.chance(0.2)
    if is_half:
        graph.dtype = graph.pick(np.dtype(np.float16), np.dtype(ml_dtypes.bfloat16))
    kind = graph.pick(*(inputs.KINDS_OF_HALVES if is_half else inputs.KINDS))
    x = graph.input(kind(graph, graph.uniform(shape, -2, 2)).astype(np.float32))
    for _ in range(graph.pick(1, 2, 3)):
        x, shape = graph.pick(*blocks)(x, shape)
    graph.output(x)
    if graph.chance(0.4):
        graph.dtype, graph.is_exact = np.float32, True
        graph.output(graph.pick(*narrow.BLOCKS)(graph))
    if not is_half and graph.chance(0.15):
        graph.is_exact = False
        graph.output(graph.pick(*heads.BLOCKS)(graph))
    return graph.case(is_ordinary=not is_half and kind is inputs.ordinary)


def joined(cases: Iterable[Case]) -> Case:
    graph = onnx.GraphProto()
    feeds: dict[str, Value] = {}
    for case in cases:
        graph.MergeFrom(case.model.graph)
        feeds |= case.feeds
    return Case({"joined": make_model(graph)}, feeds)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:3])
    onnx.save(joined(map(random_case, range(first, first + count))).model, sys.argv[3])
