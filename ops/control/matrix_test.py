"""The bodies only pass values on, so the expected outputs follow from the standard alone."""

import numpy as np
from onnx import helper
from onnx.parser import parse_graph

from testing.cases.values import type_of
from testing.matrix import Matrix

matrix = Matrix(__file__)
SHAPE = (2, 3, 5)


@matrix.recipe("If")
def branch(cell):
    # An If has no input to carry a value, so its branches capture the graph's.
    first, second = cell.value("V", SHAPE), cell.value("V", SHAPE)
    trial = cell.node(
        [np.array(False)],
        expected=[second],
        then_branch=parse_graph("t () => (first) {}"),
        else_branch=parse_graph("e () => (second) {}"),
    )
    for name, value in ("first", first), ("second", second):
        trial.case.model.graph.input.append(helper.make_value_info(name, type_of(value)))
        trial.case.feeds[name] = value
    yield trial


@matrix.recipe("Loop")
def loop(cell):
    first, second = cell.value("V", SHAPE), cell.value("V", SHAPE)
    stacked = [np.stack([first, second, first])] if cell.types["V"].is_tensor else []
    yield cell.node(
        [np.array(3), np.array(True), first, second],
        outputs=2 + len(stacked),
        expected=[second, first, *stacked],
        body=parse_graph(f"b (i, go, p, q) => (go, q, p{', p' if stacked else ''}) {{}}"),
    )


@matrix.recipe("Scan", "BatchedScan")
def scan(cell):
    state, items = cell.tensor("V", (2, 5)), cell.tensor("V", SHAPE)
    is_batched = cell.has("directions")
    axes = {} if is_batched else {"scan_input_axes": [1], "scan_output_axes": [1]}
    yield cell.node(
        [None, state, items] if is_batched else [state, items],
        outputs=2,
        expected=[items[:, -1], np.concatenate([state[:, None], items[:, :-1]], 1)],
        body=parse_graph("b (state, item) => (item, state) {}"),
        num_scan_inputs=1,
        **axes,
    )


test_matrix = matrix.test()
