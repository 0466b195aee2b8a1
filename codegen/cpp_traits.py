"""How a spec's traits are spelled in C++."""

from __future__ import annotations

import ast

from codegen import cpp, formula
from codegen.model import AttributeType, Spec


def _tensor(spec: Spec, name: str) -> str:
    operand = formula.operands(spec.newest)[name]
    return cpp.pointer("in" if operand in spec.newest.inputs else "out", operand)


def work(spec: Spec, term: ast.expr) -> str:
    """A formula that formula.py has checked, as a double, of a `node` that is Sized."""
    match term:
        case ast.Constant(int(number) | float(number)):
            return repr(float(number))
        case ast.Name(name):
            attribute = next(each for each in spec.newest.attributes if each.name == name)
            return f"static_cast<double>(node.op.{cpp.path(attribute)})"
        case ast.BinOp(left, operator, right):
            return f"({work(spec, left)} {formula.OPERATORS[type(operator)]} {work(spec, right)})"
        case ast.Call(ast.Name("min"), [left, right]):
            return f"std::min({work(spec, left)}, {work(spec, right)})"
        case ast.Call(ast.Name("size"), [ast.Name(name)]):
            return f"tenon::work::Size({_tensor(spec, name)})"
        case ast.Call(ast.Name("dim"), [ast.Name(name), axis]):
            return f"tenon::work::Extent({_tensor(spec, name)}, {ast.unparse(axis)})"
    raise AssertionError(ast.unparse(term))


def permuted_axis(spec: Spec) -> str | None:
    """The field that `permutation: along(axis)` names."""
    name = spec.traits.permutation and spec.traits.permutation.axis
    return next((cpp.field(each) for each in spec.newest.attributes if each.name == name), None)


def activation_op(spec: Spec) -> str:
    """The operator, from the `alpha` and `beta` of an `activation`."""
    values = []
    for attribute, name in zip(spec.newest.attributes, ("alpha", "beta"), strict=False):
        value = f"activation.{name}"
        if attribute.type == AttributeType.ENUM:
            enum = f"{cpp.op_class(spec)}::{cpp.camel(attribute.name)}"
            value = f"static_cast<{enum}>(static_cast<int>({value}))"
        values.append(f"{value} != 0" if attribute.type == AttributeType.BOOL else value)
    return f"{cpp.op_class(spec)}{{{', '.join(values)}}}"
