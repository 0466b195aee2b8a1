"""Reads the formula of a spec's `work`, such as `2 * size(Y) * dim(A, -1)`."""

from __future__ import annotations

import ast

from codegen.model import AttributeType, Operand, Version
from codegen.source import Node, unknown

OPERATORS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}

_NUMBERS = (AttributeType.INT, AttributeType.FLOAT, AttributeType.BOOL)
_LARGEST = 2**53


def operands(version: Version) -> dict[str, Operand]:
    """Those that a formula can name. An input hides an output of the same name."""
    every = (*version.outputs, *version.inputs)
    return {each.name: each for each in every if not each.variadic and version.holds_tensor(each)}


def _is_axis(term: ast.expr) -> bool:
    match term:
        case ast.Constant(int(axis)) | ast.UnaryOp(ast.USub(), ast.Constant(int(axis))):
            return not isinstance(axis, bool) and axis < _LARGEST
    return False


def _check(term: ast.expr, node: Node, version: Version) -> None:
    def check_operand(name: str) -> None:
        if name not in operands(version):
            raise unknown(node.location, "single tensor", name, operands(version))

    match term:
        case ast.Constant(int(number) | float(number)) if number < _LARGEST:
            pass
        case ast.Name(name):
            numbers = [
                a.name for a in version.attributes if a.type in _NUMBERS and not a.may_be_absent
            ]
            if name not in numbers:
                raise unknown(node.location, "attribute that is always a number", name, numbers)
        case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
            _check(left, node, version)
            _check(right, node, version)
        case ast.Call(ast.Name("min"), [left, right], []):
            _check(left, node, version)
            _check(right, node, version)
        case ast.Call(ast.Name("size"), [ast.Name(name)], []):
            check_operand(name)
        case ast.Call(ast.Name("dim"), [ast.Name(name), axis], []) if _is_axis(axis):
            check_operand(name)
        case _:
            raise node.error(
                f"a formula cannot hold `{ast.unparse(term)}`; it takes numbers, attributes, "
                "size(x), dim(x, axis), min(a, b) and + - * /"
            )


def parse(node: Node, version: Version) -> ast.expr:
    try:
        formula = ast.parse(" ".join(node.text().split()), mode="eval").body
        _check(formula, node, version)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise node.error(f"`{node.text().strip()}` is not a formula") from None
    return formula
