"""Every version and type of the operators in this folder."""

import math

import numpy as np

from testing.cases import constant
from testing.matrix import SHAPES, Matrix, Oracle

matrix = Matrix(__file__)

# Where a function that is not defined everywhere has finite values.
DOMAINS = {
    "Acos": (-1, 1),
    "Acosh": (1, 9),
    "Asin": (-1, 1),
    "Atanh": (-0.9, 0.9),
    "Log": (0.1, 9),
    "Log1p": (-0.9, 9),
    "Reciprocal": (0.1, 9),
    "Sqrt": (0, 9),
    "Tan": (-1.5, 1.5),
}

ATTRIBUTES = {
    "Celu": {"alpha": 2.5},
    "Elu": {"alpha": 0.5},
    "HardSigmoid": {"alpha": 0.25, "beta": 0.75},
    "LeakyRelu": {"alpha": 0.25},
    "Selu": {"alpha": 2.0, "gamma": 3.0},
    "Swish": {"alpha": 1.75},
    "ThresholdedRelu": {"alpha": 0.5},
}


def operand(cell, shape, *bounds):
    """A tensor of the first input's type."""
    return cell.tensor(cell.version.inputs[0].type, shape, *bounds)


def newest(cell):
    """Neither engine runs all of the oldest versions, so ask about one with the same meaning."""
    return max(cell.opset, 8)


@matrix.recipe(
    *DOMAINS,
    *ATTRIBUTES,
    *("Abs", "Asinh", "Atan", "BitwiseNot", "Ceil", "Cos", "Cosh", "Exp", "Floor"),
    *("Mish", "Neg", "Not", "Relu", "Round", "Sigmoid", "Sign", "Sin", "Sinh"),
    *("Expm1", "Softplus", "Softsign", "Tanh"),
)
def unary(cell):
    for shape in SHAPES:
        x = operand(cell, shape, *DOMAINS.get(cell.op, ()))
        attributes = ATTRIBUTES.get(cell.op, {})
        yield cell.node([x], like=cell.node([x], opset=newest(cell), **attributes), **attributes)


# Both engines lose the precision of float64 on these, in constants or throughout.
FORMULAS = {
    "Erf": math.erf,
    "Gelu": lambda x: x * (1 + math.erf(x / math.sqrt(2))) / 2,
    "HardSwish": lambda x: x * max(0, min(1, x / 6 + 0.5)),
    "Shrink": lambda x: x if abs(x) > 0.5 else 0,
}


@matrix.recipe(*FORMULAS)
def by_formula(cell):
    for shape in SHAPES:
        x = operand(cell, shape)
        if x.dtype == np.float64:
            yield cell.node([x], expected=[np.vectorize(FORMULAS[cell.op], otypes=[float])(x)])
        else:
            yield cell.node([x])


@matrix.recipe("IsInf", "IsNaN")
def classification(cell):
    x = np.array([0, -1.5, np.nan, np.inf, -np.inf]).astype(cell.dtype("T1"))
    classify = np.isinf if cell.op == "IsInf" else np.isnan
    yield cell.node([x], expected=[classify(x.astype(np.float64))])


def pairs(cell, second=()):
    """Operands of one shape, and two that both broadcast if the version allows it."""
    shapes = [(shape, shape) for shape in SHAPES] + [((3, 1, 7), (2, 1))] * (cell.opset >= 8)
    return [[operand(cell, a), operand(cell, b, *second)] for a, b in shapes]


@matrix.recipe(
    *("Add", "Sub", "Mul", "Div", "And", "Or", "Xor", "BitwiseAnd", "BitwiseOr", "BitwiseXor"),
    *("Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"),
)
def binary(cell):
    for inputs in pairs(cell, (1, 4) if cell.op == "Div" else ()):
        yield cell.node(inputs, like=cell.node(inputs, opset=newest(cell)))


@matrix.recipe("Mod")
def mod(cell):
    for inputs in pairs(cell, (1, 3)):
        yield cell.node(inputs, fmod=1)
        if "int" in cell.element("T") or cell.opset >= 28:
            yield cell.node(inputs)


@matrix.recipe("BitShift")
def bit_shift(cell):
    for inputs in pairs(cell, (0, 7)):
        for direction in ("LEFT", "RIGHT"):
            yield cell.node(inputs, direction=direction)


@matrix.recipe("Pow")
def power(cell):
    for shape in SHAPES:
        base = cell.tensor("T", shape, 1, 4)
        exponent = cell.tensor(cell.version.inputs[1].type, shape, 0, 3)
        exact = base.astype(np.float64) ** exponent.astype(np.float64)
        yield cell.node([base, exponent], expected=[np.asarray(exact).astype(base.dtype)])


@matrix.recipe("PRelu")
def prelu(cell):
    x, slope = operand(cell, (2, 3, 5)), operand(cell, (3, 1))
    expected = np.where(x < 0, x * slope, x)
    yield cell.node([x, slope] if cell.opset >= 7 else [x, constant(slope)], expected=[expected])


@matrix.recipe("Max", "Min", "Sum", "Mean")
def variadic(cell):
    for a, b in pairs(cell):
        inputs = [a, b, operand(cell, a.shape)]
        yield cell.node(inputs, like=cell.node(inputs, opset=newest(cell)))
    x = operand(cell, (3, 5))
    yield cell.node([x], expected=[x])


@matrix.recipe("Where")
def where(cell):
    for shape in SHAPES:
        condition = cell.tensor("bool", shape)
        x, y = cell.tensor("T", shape), cell.tensor("T", shape[-1:])
        yield cell.node([condition, x, y], expected=[np.where(condition, x, y)])


@matrix.recipe("Clip")
def clip(cell):
    low, high = np.array(1, cell.dtype("T")), np.array(3, cell.dtype("T"))
    for shape in SHAPES:
        x = operand(cell, shape)
        expected = [np.minimum(np.maximum(x, low), high)]
        if cell.has("min"):
            yield cell.node([x], min=1.0, max=3.0, expected=expected)
        else:
            yield cell.node([x, low, high], expected=expected)


@matrix.recipe("CumSum", "CumProd")
def cumulative(cell):
    accumulate = np.cumsum if cell.op == "CumSum" else np.cumprod
    for shape in ((2, 3, 5), (2, 0, 3)):
        x = operand(cell, shape)
        expected = accumulate(x.astype(np.float64), 1).astype(x.dtype)
        yield cell.node([x, np.array(1, cell.dtype("T2"))], expected=[expected])


@matrix.recipe("SwiGLU", "GeGLU")
def gated(cell):
    gate = np.vectorize(FORMULAS["Gelu"], otypes=[float])
    for shape in SHAPES:
        a, b = operand(cell, shape), operand(cell, shape)
        x = a.astype(np.float64)
        y = (gate(x) if cell.op == "GeGLU" else x / (1 + np.exp(-1.5 * x))) * b.astype(np.float64)
        alpha = 1.5 if cell.has("alpha") else None
        yield cell.node([a, b], alpha=alpha, expected=[np.asarray(y).astype(a.dtype)])


@matrix.recipe("LogCumSumExp")
def log_cum_sum_exp(cell):
    for shape in ((3, 7, 5), (2, 0, 3)):
        x = operand(cell, shape)
        expected = np.logaddexp.accumulate(x.astype(np.float64), 1).astype(x.dtype)
        yield cell.node([x], axis=1, expected=[expected])


@matrix.recipe("Softmax", "LogSoftmax", "Hardmax")
def along_axis(cell):
    # The reference evaluator gives the old versions the newest meaning.
    for axis in (0, 1, 2):
        yield cell.node([operand(cell, (2, 3, 5))], axis=axis, oracle=Oracle.ONNXRUNTIME)


test_matrix = matrix.test()
