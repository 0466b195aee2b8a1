"""Loads an operator's spec. docs/spec-format.md describes the format."""

from __future__ import annotations

import re
from pathlib import Path

from codegen import history, members, source, traits
from codegen.model import CUDA, Kernels, Relation, Spec, Version
from codegen.source import Node, SpecError, unknown
from codegen.value_types import ELEMENT_TYPES, NAMED_SETS, parse_types

_GPU_ELEMENTS = {*NAMED_SETS["numbers"], "bool"}
_REQUIRED = ("op", "summary", "since", "outputs", "relation")
_KEYS = (
    *_REQUIRED,
    *("domain", "deprecated", "inputs", "attributes", "groups", "types", "history"),
    *("any_rank", "elements", "expand", "kernels", "sizes_outputs", "random"),
    *traits.KEYS,
)

# The least and the most arguments of each.
_STOCK_RELATIONS = {"same_as": (1, 1), "broadcast": (1, 32), "broadcast_onto": (2, 2)}


def _function(fields: dict[str, Node], key: str) -> str | None:
    return members.identifier(fields[key].text(), fields[key]) if key in fields else None


def _relation(node: Node, newest: Version) -> Relation:
    call = re.fullmatch(r"(\w+)\((.*)\)", node.text())
    if not call:
        return Relation(members.identifier(node.text(), node), ())
    if call[1] not in _STOCK_RELATIONS:
        raise unknown(node.location, "stock relation", call[1], _STOCK_RELATIONS)
    arguments = tuple(name.strip() for name in call[2].split(","))
    least, most = _STOCK_RELATIONS[call[1]]
    if not least <= len(arguments) <= most:
        raise node.error(f"`{call[1]}` cannot take {len(arguments)} arguments")
    usable = [
        each.name
        for each in newest.inputs
        if each.at_least > 0 and (call[1] == "broadcast" or not each.variadic)
    ]
    for name in arguments:
        if name not in usable:
            raise unknown(node.location, "required input", name, usable)
    return Relation(call[1], arguments)


def _kernels(backend: str, node: Node, versions: tuple[Version, ...]) -> Kernels:
    members.identifier(backend, node)
    if node.content == "untyped":
        return Kernels(backend, by=None, types=(), narrow_floats=True)
    long_form = Node(node.location, {"by": node}) if isinstance(node.content, str) else node
    fields = long_form.mapping(("by", "narrow_floats", "only"), required=["by"])
    newest = versions[-1]
    by = fields["by"].choice("type variable", [*newest.types, "untyped"])
    if not any(o.type == by and o.at_least > 0 for o in newest.inputs + newest.outputs):
        raise node.error(f"`{by}` cannot select a kernel: no required operand has that type")
    # A node of an old version keeps its types when it is upgraded.
    allowed = {each for version in versions for each in version.types.get(by, ())}
    if "only" in fields:
        allowed &= set(parse_types(fields["only"], max(ELEMENT_TYPES.values())))
    if backend == CUDA:
        allowed = {each for each in allowed if each.element in _GPU_ELEMENTS}
    if not allowed:
        raise node.error(f"no type that `{by}` allows is left for {backend} kernels")
    narrow_floats = backend == CUDA
    if "narrow_floats" in fields:
        narrow_floats = members.flag(fields, "narrow_floats")
    is_widened = not narrow_floats and not any(
        o.type == by and o.stays_narrow for o in newest.inputs
    )
    elements = {
        "float32" if each.is_narrow_float and is_widened else each.element for each in allowed
    }
    return Kernels(backend, by, tuple(t for t in ELEMENT_TYPES if t in elements), narrow_floats)


def _check(spec: Spec, fields: dict[str, Node]) -> None:
    newest = spec.newest
    if ("expand" in fields) == ("kernels" in fields):
        raise SpecError(spec.location, "give either `kernels` or `expand`")
    if "kernels" in fields and not spec.view and not spec.kernels:
        raise fields["kernels"].error("`kernels` needs a backend, as in {cpu: T}")
    if spec.view and (not newest.inputs or len(newest.outputs) != 1):
        raise fields["kernels"].error("a view needs an input and exactly one output")
    if spec.any_rank and spec.relation.arguments and spec.relation.function != "same_as":
        raise fields["any_rank"].error(f"`{spec.relation.function}` needs the ranks of its inputs")
    if spec.traits.elementwise and (not spec.relation.arguments or len(newest.outputs) != 1):
        raise fields["elementwise"].error(
            "an elementwise operator needs a stock relation and exactly one output"
        )
    if spec.traits.activation and all(each.backend != "cpu" for each in spec.kernels):
        raise fields["activation"].error("an activation needs cpu kernels, beside which it goes")
    for output in newest.outputs:
        if newest.type_source(output) is None and (spec.relation.arguments or not spec.any_rank):
            raise SpecError(
                output.location,
                f"nothing gives `{output.name}` its type: share a type variable with an input, "
                "add `type_from`, or set it in a C++ relation with `any_rank: true`",
            )


def load(path: Path) -> Spec:
    root = source.read(path)
    fields = root.mapping(_KEYS, required=_REQUIRED)
    domain = members.text(fields, "domain") or ""
    domain = "" if domain == "ai.onnx" else domain
    versions = history.resolve_versions(root, domain)
    view = "kernels" in fields and fields["kernels"].content == "view"
    backends = fields["kernels"].mapping() if "kernels" in fields and not view else {}
    spec = Spec(
        name=members.identifier(fields["op"].text(), fields["op"]),
        domain=domain,
        summary=fields["summary"].text().strip(),
        location=fields["op"].location,
        versions=versions,
        relation=_relation(fields["relation"], versions[-1]),
        any_rank=members.flag(fields, "any_rank"),
        elements=_function(fields, "elements"),
        expand=_function(fields, "expand"),
        view=view,
        kernels=tuple(_kernels(name, node, versions) for name, node in backends.items()),
        traits=traits.parse(fields, versions[-1]),
        sizes_outputs=members.flag(fields, "sizes_outputs"),
        random=members.flag(fields, "random"),
    )
    _check(spec, fields)
    return spec
