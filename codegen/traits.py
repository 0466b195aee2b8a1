"""Reads the keys of a spec that tell passes and tools what the operator is."""

from __future__ import annotations

import re

from codegen import formula, members
from codegen.model import Activation, AttributeType, Permutation, Traits, Version, Work
from codegen.source import Node, unknown

KEYS = ("elementwise", "commutative", "discontinuous", "work", "permutation", "activation")

_PARAMETERS = (AttributeType.FLOAT, AttributeType.BOOL, AttributeType.ENUM)
_GPU_ACTIVATIONS = ("gelu", "swish", "hard_swish", "leaky_relu")


def _function(node: Node, keywords: tuple[str, ...] = ()) -> str:
    """A C++ function's name starts with a capital, which tells it from a misspelt keyword."""
    name = members.identifier(node.text().strip(), node)
    if not name[0].isupper():
        others = "".join(f", or write `{each}`" for each in keywords)
        raise node.error(f"`{name}` is not a function's name: start it with a capital{others}")
    return name


def _work(node: Node, version: Version) -> Work:
    text = node.text().strip()
    if text == "quadratic":
        return Work()
    if text.isidentifier() and all(each.name != text for each in version.attributes):
        return Work(function=_function(node, ("quadratic",)))
    return Work(formula=formula.parse(node, version))


def _permutation(node: Node, version: Version) -> Permutation:
    text, inputs = node.text(), version.inputs
    if not inputs or inputs[0].at_least == 0 or not version.holds_tensor(inputs[0]):
        raise node.error("`permutation` needs a required tensor as the first input")
    if text == "independent":
        return Permutation()
    if text == "reduction":
        keepdims = [a for a in version.attributes if a.name == "keepdims" and not a.may_be_absent]
        if (
            [each.name for each in inputs[1:]] != ["axes"]
            or inputs[1].type != "int64"
            or len(version.outputs) != 1
            or [each.type for each in keepdims] not in ([AttributeType.BOOL], [AttributeType.INT])
        ):
            raise node.error(
                "a reduction has a second input `axes` of int64, one output, "
                "and an attribute `keepdims` with a default"
            )
        return Permutation(reduces=True)
    if along := re.fullmatch(r"along\((\w+)\)", text):
        axes = [
            each.name
            for each in version.attributes
            if each.of == inputs[0].name and not each.may_be_absent and not each.past_end
        ]
        if along[1] not in axes:
            raise unknown(node.location, f"axis of `{inputs[0].name}`", along[1], axes)
        return Permutation(axis=along[1])
    return Permutation(function=_function(node, ("independent", "reduction")))


def _activation(node: Node, version: Version) -> Activation:
    long_form = Node(node.location, {"cpu": node}) if isinstance(node.content, str) else node
    fields = long_form.mapping(("cpu", "cuda"), required=["cpu"])
    attributes = version.attributes
    if len(attributes) > 2 or any(a.type not in _PARAMETERS or a.may_be_absent for a in attributes):
        raise node.error(
            "an activation has at most two attributes: "
            "floats, bools or enums that always have a value"
        )
    inputs = version.inputs
    if len(inputs) != 1 or inputs[0].variadic or inputs[0].type != version.outputs[0].type:
        raise node.error("an activation has one input, of the type of its output")
    return Activation(
        cpu=_function(fields["cpu"]),
        cuda=fields["cuda"].choice("function", _GPU_ACTIVATIONS) if "cuda" in fields else None,
    )


def parse(fields: dict[str, Node], newest: Version) -> Traits:
    traits = Traits(
        elementwise=members.flag(fields, "elementwise"),
        commutative=members.flag(fields, "commutative"),
        discontinuous=members.flag(fields, "discontinuous"),
        work=_work(fields["work"], newest) if "work" in fields else None,
        permutation=_permutation(fields["permutation"], newest)
        if "permutation" in fields
        else None,
        activation=_activation(fields["activation"], newest) if "activation" in fields else None,
    )
    if traits.activation and not traits.elementwise:
        raise fields["activation"].error("an activation must be `elementwise`")
    if traits.elementwise and traits.permutation:
        raise fields["permutation"].error("an elementwise operator needs no `permutation`")
    pair = [each.type for each in newest.inputs if not each.optional and not each.variadic]
    if traits.commutative and (len(newest.inputs) != 2 or pair != pair[:1] * 2 or not pair):
        raise fields["commutative"].error("a commutative operator has two inputs of one type")
    return traits
