"""Reads one input, output or attribute of a spec."""

from __future__ import annotations

import re
from collections.abc import Callable

from codegen.model import Attribute, AttributeType, Default, Operand, Scalar, Use
from codegen.source import Node
from codegen.value_types import ELEMENT_TYPES

_OPERAND_KEYS = ("type", "optional", "variadic", "at_least", "mixed", "doc")
_INPUT_KEYS = (*_OPERAND_KEYS, "rank", "use", "stays_narrow")
_OUTPUT_KEYS = (*_OPERAND_KEYS, "type_from", "refused")

# The keys that each type of attribute takes beside `type`, `required` and `doc`.
_ATTRIBUTE_KEYS: dict[AttributeType, tuple[str, ...]] = {
    AttributeType.INT: ("default", "min", "max"),
    AttributeType.BOOL: ("default",),
    AttributeType.AXIS: ("default", "of", "past_end"),
    AttributeType.ELEMENT_TYPE: ("default",),
    AttributeType.FLOAT: ("default",),
    AttributeType.STRING: ("default",),
    AttributeType.ENUM: ("default", "values"),
    AttributeType.INTS: ("default", "min", "max", "nullable"),
    AttributeType.FLOATS: ("default", "nullable"),
    AttributeType.STRINGS: ("default", "nullable"),
}


def identifier(name: str, node: Node) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise node.error(f"`{name}` is not a name: use letters, digits and underscores")
    return name


def long_form(node: Node) -> Node:
    """`x: T` is short for `x: {type: T}`."""
    return Node(node.location, {"type": node}) if isinstance(node.content, str) else node


def flag(fields: dict[str, Node], key: str) -> bool:
    return key in fields and fields[key].flag()


def text(fields: dict[str, Node], key: str) -> str | None:
    return fields[key].text().strip() if key in fields else None


def _integer(fields: dict[str, Node], key: str) -> int | None:
    return fields[key].integer() if key in fields else None


def _rank(node: Node) -> tuple[int, int | None]:
    match = re.fullmatch(r"(\d{1,2})(\.\.(\d{0,2}))?", node.text())
    if not match or (match[3] and int(match[3]) < int(match[1])):
        raise node.error(f"`{node.text()}` is not a rank: write 2, 0..1 or 3..")
    if not match[2]:
        return int(match[1]), int(match[1])
    return int(match[1]), int(match[3]) if match[3] else None


def parse_operand(name: str, node: Node, *, is_input: bool) -> Operand:
    fields = node.mapping(_INPUT_KEYS if is_input else _OUTPUT_KEYS, required=["type"])
    optional, variadic = flag(fields, "optional"), flag(fields, "variadic")
    if optional and variadic:
        raise node.error("a variadic operand cannot be optional; give it `at_least: 0`")
    for key in fields:
        if key in ("at_least", "mixed") and not variadic:
            raise fields[key].error(f"`{key}` is only for a variadic operand")
        if key in ("rank", "type_from") and variadic:
            raise fields[key].error(f"`{key}` is not for a variadic operand")
    if variadic and "use" in fields and fields["use"].choice("use", list(Use)) != Use.REUSABLE:
        raise fields["use"].error("the only `use` of a variadic operand is `reusable`")
    if flag(fields, "refused") and not optional:
        raise fields["refused"].error("only an optional output can be refused")
    at_least = _integer(fields, "at_least")
    if at_least is not None and not 0 <= at_least < 256:
        raise fields["at_least"].error("`at_least` must be from 0 to 255")
    return Operand(
        name=identifier(name, node),
        location=node.location,
        type=fields["type"].text(),
        optional=optional,
        variadic=variadic,
        at_least=int(not optional) if at_least is None else at_least,
        mixed=flag(fields, "mixed"),
        rank=_rank(fields["rank"]) if "rank" in fields else None,
        use=Use(fields["use"].choice("use", list(Use))) if "use" in fields else None,
        type_from=text(fields, "type_from"),
        stays_narrow=flag(fields, "stays_narrow"),
        refused=flag(fields, "refused"),
        doc=text(fields, "doc") or "",
    )


def _default(kind: AttributeType, node: Node, values: tuple[str, ...]) -> Default:
    readers: dict[AttributeType, Callable[[Node], Scalar]] = {
        AttributeType.BOOL: Node.flag,
        AttributeType.FLOAT: Node.number,
        AttributeType.FLOATS: Node.number,
        AttributeType.STRING: Node.text,
        AttributeType.STRINGS: Node.text,
        AttributeType.ENUM: lambda each: each.choice("value", values),
        AttributeType.ELEMENT_TYPE: lambda each: each.choice("element type", ELEMENT_TYPES),
    }
    read = readers.get(kind, Node.integer)
    return tuple(map(read, node.items())) if kind.is_list else read(node)


def _check_range(attribute: Attribute, node: Node) -> None:
    low, high, default = attribute.min, attribute.max, attribute.default
    if low is not None and high is not None and low > high:
        raise node.error("`min` is above `max`")
    for value in default if isinstance(default, tuple) else (default,):
        if not isinstance(value, int):
            continue
        if (low is not None and value < low) or (high is not None and value > high):
            raise node.error(f"the default {value} is outside the attribute's range")


def parse_attribute(name: str, node: Node) -> Attribute:
    declared = node.mapping(required=["type"])["type"]
    kind = AttributeType(declared.choice("attribute type", list(AttributeType)))
    fields = node.mapping(
        ("type", "required", "doc", *_ATTRIBUTE_KEYS.get(kind, ())),
        required={AttributeType.ENUM: ["values"], AttributeType.AXIS: ["of"]}.get(kind, []),
    )
    values = tuple(each.text() for each in fields["values"].items()) if "values" in fields else ()
    if "values" in fields and (not values or len(set(values)) < len(values)):
        raise fields["values"].error("an enum needs values, each given once")
    if flag(fields, "required") and "default" in fields:
        raise fields["default"].error("a required attribute cannot have a default")
    attribute = Attribute(
        name=identifier(name, node),
        location=node.location,
        type=kind,
        required=flag(fields, "required"),
        default=_default(kind, fields["default"], values) if "default" in fields else None,
        values=values,
        min=_integer(fields, "min"),
        max=_integer(fields, "max"),
        of=text(fields, "of"),
        past_end=flag(fields, "past_end"),
        nullable=flag(fields, "nullable"),
        doc=text(fields, "doc") or "",
    )
    _check_range(attribute, node)
    return attribute
