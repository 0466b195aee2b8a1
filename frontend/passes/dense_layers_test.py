"""The passes that join dense layers with their neighbours."""

import json

import numpy as np
import onnx
import pytest

from testing.cases import check_rewrite, constant, parse, tenon

LINEAR, CONV = "tenon.Linear", "tenon.ChannelLastConv"
WEIGHTS = {"u": (32, 20), "v": (32, 20), "w": (32, 5), "one": (32, 1), "b": (20,)}
TWO = "p = MatMul(x, u) q = MatMul(x, v)"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{TWO} s = Sigmoid(p) g = Mul(p, s) y = Mul(q, g)", LINEAR),
        (f"{TWO} r = Relu(p) s = Relu(q) y = Mul(r, s)", f"{LINEAR} {LINEAR} Mul"),
        ("p = MatMul(x, u) q = MatMul(x, one) y = Mul(p, q)", f"{LINEAR} Mul"),
        (f"{TWO} r = Add(q, b) s = MatMul(x, w) y = Concat<axis = 2>(p, r, s)", f"{LINEAR} Concat"),
        (f"{TWO} y = Add(p, q)", f"{LINEAR} {LINEAR}"),
        (
            "p = MatMul(x, u) r = Add(p, b) s = Relu(r) "
            "c, d = Split<axis = -1, num_outputs = 2>(s) y = Sub(c, d)",
            f"{LINEAR} Sub",
        ),
        (
            "p = MatMul(x, u) c, d = Split<axis = 1, num_outputs = 2>(p) y = Sub(c, d)",
            f"{LINEAR} Split Sub",
        ),
        ("c = Concat<axis = -1>(z, z) y = MatMul(c, u)", LINEAR),
        ("c = Concat<axis = 1>(x, x) y = MatMul(c, u)", f"Concat {LINEAR}"),
    ],
)
def test_products(body, ops):
    graph = f"g (float[n, 4, 32] x, float[n, 4, 16] z) => (y) {{ {body} }}"
    check_rewrite(graph, ops, tolerance=1e-4, **WEIGHTS)


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        (f"{TWO} s = Sigmoid(p) g = Mul(p, s) y = Mul(q, g)", 1),
        (f"{TWO} s = MatMul(x, w) y = Concat<axis = 2>(p, q, s)", 2),
        ("c = Concat<axis = -1>(z, z) y = MatMul(c, u)", 2),
    ],
)
def test_a_gpu_joins_16_bit_layers_too(body, steps, tmp_path):
    graph = f"g (float16[n, 4, 32] x, float16[n, 4, 16] z) => (y) {{ {body} }}"
    random = np.random.default_rng(0)
    weights = {name: constant(random.normal(size=WEIGHTS[name]), np.float16) for name in "uvw"}
    onnx.save(parse(graph, opset=21, **weights).model, tmp_path / "model.onnx")
    report = json.loads(tenon("inspect", tmp_path / "model.onnx", "--json", "--device=cuda").stdout)
    assert [each["place"] for each in report["placement"]].count("cuda") == steps


@pytest.mark.parametrize(
    ("axes", "ops"),
    [("2, 3", LINEAR), ("3", f"Mul {CONV}"), ("0, 2, 3", f"Mul {CONV}")],
)
def test_squeeze_and_excite(axes, ops):
    graph = f"""g (float[n, 6, 5, 7] x) => (y) <int64[{axes.count(",") + 1}] axes = {{{axes}}}> {{
        a = Conv(x, w) m = ReduceMean(a, axes) s = Sigmoid(m) e = Mul(s, a) y = Conv(e, w) }}"""
    check_rewrite(graph, f"Transpose {CONV} ReduceMean Sigmoid {ops} Transpose", w=(6, 6, 1, 1))


@pytest.mark.parametrize("columns", [1, 17, 65, 129])
def test_any_number_of_threads_gives_the_same_bits(columns, tmp_path):
    random = np.random.default_rng(0)
    u, v, w = (constant(random.normal(size=(2048, columns)), np.float32) for _ in range(3))
    graph = f"""g (float[16, 2048] x) => (y, s, t, both) {{
        {TWO} y = Mul(p, q) z = Neg(x) s = MatMul(z, w) t = MatMul(z, w2)
        both = Concat<axis = 1>(s, t) }}"""
    x = np.zeros((16, 2048), np.float32)
    case = parse(
        graph, opset=18, x=x, u=u, v=v, w=w, w2=constant(random.normal(size=(2048, 70)), np.float32)
    )
    assert case.optimized_ops() == [LINEAR, "Neg", LINEAR, "Concat"]
    model, results = case.lay_out(tmp_path / "case", "parsed", ()) / "model.onnx", set()
    for threads in (1, 2, 5):
        tenon("run", model, "--random", "--threads", threads, "--output-dir", tmp_path)
        results.add(tuple((tmp_path / f"{name}.npy").read_bytes() for name in "yst"))
    assert len(results) == 1


@pytest.mark.parametrize(("outputs", "layers"), [("a, b", 2), ("a, both", 1)])
def test_a_small_head_is_not_joined_to_a_large_one(outputs, layers):
    graph = f"""g (float[n, 32] x) => ({outputs}) {{
        a = MatMul(x, u) b = MatMul(x, w) both = Concat<axis = 1>(a, b) }}"""
    u, w = (constant(np.ones((32, columns)), np.float32) for columns in (16, 256))
    assert parse(graph, opset=21, u=u, w=w).optimized_ops().count("tenon.Linear") == layers
