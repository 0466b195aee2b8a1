"""What `tenon compile` decides for a program: its executor, and the algorithms that it links."""

import os
import re
import subprocess

import numpy as np
import onnx
import pytest

HEADER = '<ir_version: 10, opset_import: ["": 21]>'


def compiled(folder, graph, weights=()):
    model = onnx.parser.parse_model(HEADER + graph)
    if weights:
        values = np.random.default_rng(0).standard_normal(weights, np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, "w"))
    onnx.save(model, folder / "m.onnx")
    command = ["tools/cli/tenon", "compile", folder / "m.onnx", "--out", folder]
    # As the build rules run it.
    subprocess.run(command, env=os.environ | {"TENON_ISA": "avx2"}, check=True)
    return (folder / "m.gen.cc").read_text()


@pytest.mark.parametrize(
    ("graph", "shapes"),
    [
        ("g (float[2, 3] x) => (y) { y = Relu(x) }", "Fixed"),
        ("g (float x) => (y) { y = Relu(x) }", "Fixed"),
        ("g (float[2, 3] x) => (y) { s = Shape(x)  r = Relu(x)  y = Reshape(r, s) }", "Fixed"),
        ("g (float[n, 3] x) => (y) { y = Relu(x) }", "Open"),
        ("g (float[] x) => (y) { y = Relu(x) }", "Open"),
        ("g (float[2, 3] x) => (y) { y = NonZero(x) }", "Open"),
        ("g (float[2, 3] x, int64[2] s) => (y) { r = Relu(x)  y = Reshape(r, s) }", "Open"),
        ("g (float[2, 3] x) => (y) { y = Flatten(x) }", "Open"),
        ("g (float[2, 3] x) => (y, z) { y = Relu(x)  z = Flatten<axis = 0>(y) }", "Open"),
        ("g (float[2, 3] x) => (y, s) { y = Relu(x)  s = Shape(x) }", "Open"),
        ("g (float[2] x) => (y) { y = Cast<to = 8>(x) }", "Open"),
        ("g (float[2] x) => (y) { y = SequenceConstruct(x, x) }", "Open"),
    ],
)
def test_shapes_are_planned_ahead_where_the_signature_decides_them(graph, shapes, tmp_path):
    assert f".start = StartWith{shapes}Shapes" in compiled(tmp_path, graph)


def convolution(groups):
    return f"g (float[1, 32, 9, 9] x) => (y) {{ y = Conv<group = {groups}>(x, w) }}"


@pytest.mark.parametrize(
    ("graph", "weights", "algorithms"),
    [
        (convolution(1), (64, 32, 1, 1), set()),
        (convolution(1), (3, 32, 1, 1), {"FewColumns"}),
        # AVX-512 takes these two, whatever the compiler's CPU does.
        (convolution(1), (8, 32, 2, 2), {"FewColumns"}),
        (convolution(2), (32, 16, 2, 2), {"OneVectorProduct"}),
        (convolution(16), (32, 2, 3, 3), {"SmallGroups"}),
        (convolution(32), (32, 1, 3, 3), {"Depthwise"}),
        (convolution(32), (32, 1, 5, 5), {"Depthwise", "WideStrips"}),
        ("g (float[9, 3] x) => (y) { y = Add(x, w) }", (9, 3), set()),
        ("g (float[9, 3] x) => (y) { y = Add(x, w) }", (3,), {"JoinedRows"}),
        ("g (float[1, 70000] x) => (y) { y = MatMul(x, w) }", (70000, 16), {"DeepProduct"}),
    ],
)
def test_fixed_shapes_link_the_algorithms_that_they_reach(graph, weights, algorithms, tmp_path):
    source = compiled(tmp_path, graph, weights)
    assert "TENON_EACH_ALGORITHM" not in source
    assert set(re.findall(r"TENON_LINK_ALGORITHM\((\w+)\)", source)) == algorithms


@pytest.mark.parametrize(
    ("groups", "weights", "algorithms"),
    [
        (1, (64, 32, 1, 1), set()),
        (16, (32, 2, 3, 3), {"SmallGroups"}),
        (32, (32, 1, 5, 5), {"Depthwise", "WideStrips"}),
    ],
)
def test_an_open_batch_links_only_its_filters_algorithms(groups, weights, algorithms, tmp_path):
    source = compiled(tmp_path, convolution(groups).replace("[1,", "[n,"), weights)
    assert "StartWithOpenShapes" in source
    linked = set(re.findall(r"TENON_LINK_ALGORITHM\((\w+)\)", source))
    assert linked == algorithms | {"DeepProduct", "FewColumns", "JoinedRows"}


@pytest.mark.parametrize(
    "graph",
    [
        "g (float[1, n] x) => (y) { y = Relu(x) }",
        "g (float[1000000, 1000000] x) => (y) { y = Relu(x) }",
        "g (int64[2] x) => (y) <float[0] none = {}> { y = Gather(none, x) }",
    ],
)
def test_a_model_that_cannot_be_tried_links_every_algorithm(graph, tmp_path):
    assert "TENON_EACH_ALGORITHM" in compiled(tmp_path, graph)
