import tempfile
from pathlib import Path

import numpy as np
import pytest

from testing.cases import check_rewrite, node, parse, tenon
from testing.cases.isa import ISAS, use_isa

CHAIN = "tenon.ElementwiseChain"
CONSTANTS = "float two = {2}, float three = {3}, float half = {0.5}, float low = {-0.25}"
UNARY = """Abs Acos Asin Atan Ceil Celu<alpha=2.0> Cos Elu<alpha=0.5> Erf Exp Floor Gelu
    Gelu<approximate="tanh"> HardSigmoid<alpha=0.3,beta=0.4> HardSwish LeakyRelu<alpha=0.2> Log Mish
    Neg Reciprocal Relu Round Selu Sigmoid Sin Softplus Softsign Sqrt Tanh"""
FLAT = {"x": (1031,), "a": (1,), "b": (1,)}
FORMULAS = {
    "scale and shift": "p = Mul(x, a) q = Add(p, b) y = Relu(q)",
    "snake": "p = Mul(a, x) s = Sin(p) q = Pow(s, two) r = Div(q, b) y = Add(x, r)",
    "gate": "p = Add(x, a) s = Sigmoid(p) q = Sub(x, b) t = Tanh(q) y = Mul(s, t)",
    "cube": "p = Sub(a, x) c = Pow(p, three) q = Add(c, p) y = Div(b, q)",
    "second operands": "p = Add(x, half) q = Sub(a, p) r = Max(b, q) y = Min(r, x)",
    "one value twice": "p = Mul(x, a) q = Add(p, p) r = Mul(q, b) y = Clip(r, low, half)",
    "a function last": "p = Max(x, a) q = Exp(p) r = Add(q, b) s = Mul(r, x) y = Exp(s)",
}


def graph(body, x="n, 40", a="40", b="40", outputs="y"):
    return f"g (float[{x}] x, float[{a}] a, float[{b}] b) => ({outputs}) <{CONSTANTS}> {{ {body} }}"


def check_bits(body, ops, **shapes):
    """Holds the chain to the operators that it stands for, on inputs with every kind of float."""
    random = np.random.default_rng(0)
    inputs = {name: np.float32(random.normal(size=shape)) for name, shape in shapes.items()}
    inputs["x"].flat[3:8] = [np.nan, np.inf, -np.inf, -0.0, 1e-40]
    dims = {name: ", ".join(map(str, shape)) for name, shape in shapes.items()}
    case = parse(graph(body, **dims), opset=22, **inputs)
    assert case.optimized_ops(whole_chains=True) == ops.split()
    with tempfile.TemporaryDirectory() as scratch:
        model = case.lay_out(Path(scratch), next(iter(case.forms)), ()) / "model.onnx"
        np.savez(f"{scratch}/inputs.npz", **inputs)
        results = []
        for option in ["--no-optimize", "--threads=1", "--threads=3"]:
            tenon("run", model, f"--inputs={scratch}/inputs.npz", f"--output-dir={scratch}", option)
            y = np.load(f"{scratch}/y.npy")
            results.append(np.where(np.isnan(y), np.nan, y).view(np.uint32))
    for result in results[1:]:
        np.testing.assert_array_equal(result, results[0])


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas(formula, isa, monkeypatch):
    use_isa(isa, monkeypatch)
    check_bits(FORMULAS[formula], CHAIN, x=(2, 29, 37), a=(37,), b=(2, 29, 1))


def test_every_function():
    ops = UNARY.split()
    chains = " ".join(
        f"c{i} = Constant<value_float = 0.{i + 50}>() p{i} = Mul(x, c{i}) q{i} = {op}(p{i})"
        for i, op in enumerate(ops)
    )
    joined = f"y = Concat<axis = 0>({', '.join(f'q{i}' for i in range(len(ops)))})"
    check_bits(f"{chains} {joined}", f"{CHAIN} " * len(ops) + "Concat", **FLAT)


@pytest.mark.parametrize(
    ("x", "a", "b"),
    [
        ((70001,), (1,), (70001,)),
        ((2, 9001, 3), (3,), (2, 1, 3)),
        ((700, 96), (96,), (700, 1)),
        ((50, 544), (544,), (50, 1)),
        ((2, 3, 5000), (3, 1), (2, 1, 5000)),
        ((2, 400, 7, 7), (400, 1, 1), (2, 1, 7, 7)),
        ((300, 2, 3, 4, 2), (3, 1, 2), (300, 1, 3, 1, 1)),
        ((40, 1), (1, 900), (40, 900)),
    ],
    ids=str,
)
def test_operands_broadcast(x, a, b):
    check_bits(FORMULAS["snake"], CHAIN, x=x, a=a, b=b)


def test_a_chain_overwrites_an_input_that_its_later_steps_read():
    body = """t = Softmax(x) s = Sin(t) p = Mul(s, t) e = Exp(p) c = Sub(e, t)
        y = Softmax<axis = 0>(c)"""
    check_bits(body, f"Softmax {CHAIN} Softmax", x=(60, 50), a=(1,), b=(1,))


@pytest.mark.parametrize(
    ("text", "ops"),
    [
        (graph("p = Mul(x, a) q = Add(p, b) y = Abs(q)", outputs="y, p"), f"Mul {CHAIN}"),
        (graph("p = Mul(x, a) s = Softmax(p) q = Add(p, s) y = Abs(q)"), f"Mul Softmax {CHAIN}"),
        (graph("s = Exp(a) t = Add(s, b) p = Mul(x, t) y = Abs(p)"), f"Exp Add {CHAIN}"),
        (graph("p = Add(x, b) y = PRelu(p, a)"), CHAIN),
        (
            graph("p = Abs(x) q = Sqrt(p) r = Sin(q) s = Cos(r) t = Exp(s) y = Tanh(t)"),
            f"{CHAIN} " * 2,
        ),
    ],
    ids=[
        "an output",
        "another reader",
        "work on a small operand",
        "a slope that fits",
        "many functions",
    ],
)
def test_where_a_chain_ends(text, ops):
    check_rewrite(text, ops.strip())


@pytest.mark.parametrize(
    "text",
    [
        graph("p = Add(x, b) y = PRelu(p, a)", a="n, 40"),
        graph("p = Abs(x) y = Pow(p, half)"),
        graph("p = Add(x, a) y = Add(p, b)"),
        graph("p = Sub(half, x) y = Mul(p, two)", x="n, 1, 1, m"),
        graph("p = Sub(half, x) y = Mul(p, two)", x="3, 40"),
    ],
    ids=["a slope that may not fit", "another power", "two sums", "a mask", "a small value"],
)
def test_what_is_no_chain(text):
    assert len(parse(text, opset=18).optimized_ops(whole_chains=True)) == 2


def test_operands_of_unknown_rank():
    x, a, b = np.float32(np.random.default_rng(0).uniform(1, 2, (3, 40)))
    text = graph(FORMULAS["snake"]).replace("float[n, 40] x", "float[] x")
    case = parse(text, opset=22, x=x[:, None], a=a, b=b)
    assert case.optimized_ops(whole_chains=True) == [CHAIN]
    case.check(x[:, None] + np.sin(a * x[:, None]) ** 2 / b)


def test_a_long_formula_is_cut():
    steps = " ".join(f"v{i + 1} = {'Add' if i % 2 else 'Mul'}(v{i}, a)" for i in range(40))
    check_bits(f"v0 = Neg(x) {steps} y = Neg(v40)", f"{CHAIN} {CHAIN}", **FLAT)


def test_an_error_names_the_node_that_was_written():
    text = graph("p = Mul(x, a) q = Add(p, b) y = Relu(q)", a="m")
    shapes = {"x": (3, 40), "a": (7,), "b": (40,)}
    case = parse(text, opset=22, **{k: np.zeros(v, np.float32) for k, v in shapes.items()})
    assert case.optimized_ops(whole_chains=True) == [CHAIN]
    case.refused("Mul")


@pytest.mark.parametrize(
    ("steps", "operands", "cause"),
    [
        (["Add"], [0, 1], "does not exist yet"),
        (["Add"], [0], "two operands"),
        (["f"], [0, 0], "unknown operation f"),
        (["Add"] * 33, [0, 0] * 33, "1 to 32 steps"),
    ],
)
def test_a_malformed_chain_is_refused(steps, operands, cause):
    formula = {"steps": steps, "operands": operands, "parameters": [0.0, 0.0] * len(steps)}
    x = np.ones(3, np.float32)
    node("tenon.ElementwiseChain", [x], opset=1, **formula).refused(cause)
