"""An operator's documentation as plain data, for its reference page and for `tenon op`."""

from __future__ import annotations

from typing import TypedDict

from codegen.model import Attribute, Default, Operand, Spec, Version
from codegen.value_types import spell


class Member(TypedDict):
    name: str
    type: str
    qualities: list[str]
    doc: str


class VersionDoc(TypedDict):
    since: int
    deprecated: bool
    inputs: list[Member]
    outputs: list[Member]
    attributes: list[Member]
    types: dict[str, str]
    changes: list[str]


class OpDoc(TypedDict):
    name: str
    domain: str
    summary: str
    kernels: list[str]
    versions: list[VersionDoc]


def _operand(operand: Operand) -> Member:
    qualities = ["optional"] if operand.optional else []
    if operand.variadic:
        qualities.append(f"{operand.at_least} or more")
    if operand.mixed:
        qualities.append("of mixed types")
    if operand.refused:
        qualities.append("refused")
    if operand.rank:
        least, most = operand.rank
        limit = " or more" if most is None else "" if most == least else f" to {most}"
        qualities.append(f"rank {least}{limit}")
    return Member(name=operand.name, type=operand.type, qualities=qualities, doc=operand.doc)


def _value(value: Default) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value) or '""'


def _attribute(attribute: Attribute) -> Member:
    qualities = ["required"] if attribute.required else []
    if attribute.default is not None:
        qualities.append(f"default {_value(attribute.default)}")
    if attribute.min is not None:
        qualities.append(f"at least {attribute.min}")
    if attribute.max is not None:
        qualities.append(f"at most {attribute.max}")
    if attribute.values:
        kind = f"one of {', '.join(attribute.values)}"
    else:
        kind = f"axis of {attribute.of}" if attribute.of else str(attribute.type)
    return Member(name=attribute.name, type=kind, qualities=qualities, doc=attribute.doc)


def _version(version: Version) -> VersionDoc:
    return VersionDoc(
        since=version.since,
        deprecated=version.deprecated,
        inputs=[_operand(each) for each in version.inputs],
        outputs=[_operand(each) for each in version.outputs],
        attributes=[_attribute(each) for each in version.attributes],
        types={name: spell(types) for name, types in version.types.items()},
        changes=list(version.changes),
    )


def _kernels(spec: Spec) -> list[str]:
    if spec.view:
        return ["none needed: the output is a view of the input"]
    if spec.expand:
        return ["none of its own: it is rewritten in terms of other operators"]
    lines = []
    for kernels in spec.kernels:
        allowed = spec.newest.types.get(kernels.by or "", ())
        widened = [
            t
            for t in allowed
            if t.is_narrow_float and t.element not in kernels.types and not kernels.narrow_floats
        ]
        through = f"; {spell(widened)} through float32" if widened else ""
        lines.append(f"{kernels.backend}: {', '.join(kernels.types) or 'every type'}{through}")
    return lines


def describe(spec: Spec) -> OpDoc:
    return OpDoc(
        name=spec.name,
        domain=spec.domain,
        summary=spec.summary,
        kernels=_kernels(spec),
        versions=[_version(version) for version in spec.versions],
    )
