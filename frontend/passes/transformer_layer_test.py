"""Whatever the format of its weights, a transformer's layer gets the same fusions."""

import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, parse

WIDTH, HIDDEN, BLOCK = 32, 48, 16


class Graph:
    """A graph's text and constants, with dense layers in one format."""

    def __init__(self, kind):
        self.kind, self.random = kind, np.random.default_rng(0)
        self.dtype = {"float16": np.float16, "bfloat16": ml_dtypes.bfloat16}.get(kind, np.float32)
        self.lines, self.constants, self.quantized = [], {}, set()

    def dense(self, y, x, values, columns):
        """Adds `y = x @ w`, and returns its value. Integer layers round `values` as ONNX says."""
        depth = values.shape[-1]
        codes = self.random.integers(-7, 8, (depth, columns))
        scale = 2.0**-5
        if self.kind == "int8":
            if x not in self.quantized:
                self.lines.append(f"{x}_q, {x}_s, {x}_z = DynamicQuantizeLinear({x})")
                self.quantized.add(x)
            self.lines.append(
                f"{y}_i = MatMulInteger({x}_q, {y}_w, {x}_z) {y}_f = Cast<to = 1>({y}_i) "
                f"{y}_m = Mul({x}_s, {y}_s) {y} = Mul({y}_f, {y}_m)"
            )
            self.constants |= {f"{y}_w": np.int8(codes), f"{y}_s": np.float32(scale)}
            step = (max(values.max(), 0) - min(values.min(), 0)) / 255
            values = np.rint(values / step) * step
        elif self.kind == "4-bit":
            self.lines.append(
                f"{y}_w = DequantizeLinear<axis = 0, block_size = {BLOCK}>({y}_c, {y}_s) "
                f"{y} = MatMul({x}, {y}_w)"
            )
            scales = np.full((depth // BLOCK, columns), scale, np.float32)
            self.constants |= {f"{y}_c": codes.astype(ml_dtypes.int4), f"{y}_s": scales}
        else:
            self.lines.append(f"{y} = MatMul({x}, {y}_w)")
            self.constants[f"{y}_w"] = (codes * scale).astype(self.dtype)
        return values @ (codes * scale)

    def input(self):
        return self.random.uniform(-2, 2, (2, 5, WIDTH)).astype(self.dtype)

    def check(self, x, **outputs):
        """Returns the operators that run, less those that convert a layer's input or output."""
        name = "float" if self.dtype is np.float32 else self.kind
        text = f"g ({name}[2, 5, {WIDTH}] x) => ({', '.join(outputs)}) {{ {' '.join(self.lines)} }}"
        constants = {name: constant(each) for name, each in self.constants.items()}
        case = parse(text, opset=24, x=x, **constants)
        # With integers, a number that is half way may round to either side.
        tolerance = {"float16": 2**-8, "bfloat16": 2**-5, "int8": 2**-6}.get(self.kind, 1e-5)
        expected = (each.astype(self.dtype) for each in outputs.values())
        case.check(*expected, rtol=tolerance, atol=tolerance)
        return [op for op in case.optimized_ops() if op not in ("Cast", "DynamicQuantizeLinear")]


@pytest.fixture(params=["float32", "float16", "bfloat16", "int8", "4-bit"])
def graph(request):
    return Graph(request.param)


def test_q_k_and_v_are_one_step(graph):
    x = graph.input()
    widths = {"q": WIDTH, "k": 16, "v": 16}
    outputs = {name: graph.dense(name, "x", np.float64(x), each) for name, each in widths.items()}
    assert graph.check(x, **outputs) == ["tenon.Linear"]


def test_a_gated_block_with_its_residual_is_two_steps(graph):
    x = graph.input()
    gate, up = (graph.dense(name, "x", np.float64(x), HIDDEN) for name in ("gate", "up"))
    graph.lines.append("s = Sigmoid(gate) a = Mul(gate, s) h = Mul(a, up)")
    down = graph.dense("down", "h", gate / (1 + np.exp(-gate)) * up, WIDTH)
    graph.lines.append("y = Add(x, down)")
    assert graph.check(x, y=np.float64(x) + down) == ["tenon.Linear"] * 2


def test_an_activation_that_only_its_spec_names_is_fused(graph):
    x = graph.input()
    p = graph.dense("p", "x", np.float64(x), HIDDEN)
    graph.lines.append("y = Mish(p)")
    assert graph.check(x, y=p * np.tanh(np.log1p(np.exp(p)))) == ["tenon.Linear"]
