"""The types that a spec can name: element types, containers of them, and named sets."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from codegen.source import Node, unknown

# The newest opset of the default domain. Specs in other domains see the sets as of this one.
NEWEST_OPSET = 29

# Each element type, in the order of the docs, with the opset that first had it.
ELEMENT_TYPES = {
    **dict.fromkeys(("float16", "float32", "float64"), 1),
    "bfloat16": 13,
    **dict.fromkeys(("float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz"), 19),
    "float8e8m0": 24,
    **dict.fromkeys(("float6e2m3", "float6e3m2"), 28),
    "float4e2m1": 23,
    **dict.fromkeys(("int8", "int16", "int32", "int64"), 1),
    **dict.fromkeys(("uint8", "uint16", "uint32", "uint64"), 1),
    **dict.fromkeys(("int4", "uint4"), 21),
    **dict.fromkeys(("int2", "uint2"), 25),
    **dict.fromkeys(("bool", "complex64", "complex128", "string"), 1),
}

_FLOATS = ("float16", "float32", "float64", "bfloat16")
_SIGNED = ("int8", "int16", "int32", "int64")
_UNSIGNED = ("uint8", "uint16", "uint32", "uint64")

# A set never gains a member, since users' specs name it, and their kernels would be given a type
# that they were not written for. A later type comes in a set of its own.
NAMED_SETS = {
    "all_tensors": tuple(element for element, since in ELEMENT_TYPES.items() if since <= 25),
    "numbers": _FLOATS + _SIGNED + _UNSIGNED,
    "integers": _SIGNED + _UNSIGNED,
    "floats": _FLOATS,
    "signed": _SIGNED,
    "unsigned": _UNSIGNED,
    "wide_integers": ("int32", "int64", "uint32", "uint64"),
    "narrow_integers": ("int8", "int16", "uint8", "uint16"),
    "float8": ("float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz"),
    "float6": ("float6e2m3", "float6e3m2"),
    "complex": ("complex64", "complex128"),
}


@dataclass(frozen=True)
class ValueType:
    element: str
    map_key: str | None = None
    sequence: bool = False
    optional: bool = False

    @property
    def is_tensor(self) -> bool:
        return self == ValueType(self.element)

    @property
    def is_narrow_float(self) -> bool:
        return "float" in self.element and self.element not in ("float32", "float64")

    def __str__(self) -> str:
        text = f"map({self.map_key} to {self.element})" if self.map_key else self.element
        text = f"sequence({text})" if self.sequence else text
        return f"optional({text})" if self.optional else text


TypeSet = frozenset[ValueType]


def opset_of_sets(domain: str, since: int) -> int:
    """The opset of the default domain as of which a version sees the named sets."""
    return NEWEST_OPSET if domain else since


def members(name: str, opset: int) -> tuple[str, ...]:
    """The element types that a named set had at an opset."""
    return tuple(element for element in NAMED_SETS[name] if ELEMENT_TYPES[element] <= opset)


def by_container(types: Iterable[ValueType]) -> dict[ValueType, list[str]]:
    """The element types in each kind of container, in a fixed order. Keys have no element."""
    order = list(ELEMENT_TYPES)
    groups: dict[ValueType, list[str]] = {}
    for each in sorted(
        types, key=lambda t: (t.optional, t.sequence, t.map_key or "", order.index(t.element))
    ):
        groups.setdefault(replace(each, element=""), []).append(each.element)
    return groups


def spell(types: Iterable[ValueType]) -> str:
    """As in `float32, int64, sequence(float32, int64)`."""
    groups = by_container(types).items()
    return ", ".join(str(replace(kind, element=", ".join(names))) for kind, names in groups)


def _expand(text: str, node: Node, opset: int) -> set[ValueType]:
    if match := re.fullmatch(r"(optional|sequence)\((.*)\)", text):
        held = _expand(match[2].strip(), node, opset)
        if any(each.optional or (each.sequence and match[1] == "sequence") for each in held):
            raise node.error(f"`{text}` nests containers in a way that no operator may")
        if match[1] == "optional":
            return {replace(each, optional=True) for each in held}
        return {replace(each, sequence=True) for each in held}
    if match := re.fullmatch(r"map\((\w+) to (\w+)\)", text):
        keys, values = (_expand(side, node, opset) for side in match.groups())
        return {ValueType(value.element, key.element) for key in keys for value in values}
    if text in NAMED_SETS:
        return {ValueType(element) for element in members(text, opset)}
    if text not in ELEMENT_TYPES:
        raise unknown(node.location, "type", text, [*ELEMENT_TYPES, *NAMED_SETS])
    return {ValueType(text)}


def parse_types(node: Node, opset: int) -> TypeSet:
    """Reads a list such as `[floats, sequence(int64), not bfloat16]`, from left to right."""
    types: set[ValueType] = set()
    for item in node.items():
        if item.text().startswith("not "):
            types -= _expand(item.text().removeprefix("not "), item, opset)
        else:
            types |= _expand(item.text(), item, opset)
    if not types:
        raise node.error(f"this names no type that opset {opset} has")
    return frozenset(types)


def _cover(needed: set[str], allowed: set[str], opset: int) -> list[str]:
    """Names for all of `needed` and nothing outside `allowed`. A set must be mostly needed."""
    names = []
    for name in NAMED_SETS:
        held = set(members(name, opset))
        if held <= allowed and 2 * len(held & needed) > len(held):
            names.append(name)
            needed = needed - held
    return names + [element for element in ELEMENT_TYPES if element in needed]


def abbreviate(needed: TypeSet, allowed: TypeSet, opset: int) -> list[str]:
    """A short list that `parse_types` reads as all of `needed` and nothing outside `allowed`."""
    items = []
    for container, elements in by_container(needed).items():
        permitted = set(by_container(allowed)[container])
        choices = [[("", name) for name in _cover(set(elements), permitted, opset)]]
        for superset in ("all_tensors", "numbers"):
            held = set(members(superset, opset))
            if 2 * len(held.intersection(elements)) <= len(held):
                continue
            included = [superset, *_cover(set(elements) - held, permitted, opset)]
            excluded = _cover(held - permitted, held - permitted, opset)
            choices.append([("", n) for n in included] + [("not ", n) for n in excluded])
        # An exclusion is harder to read than one more name.
        best = min(choices, key=lambda choice: sum(1.5 if no else 1 for no, _ in choice))
        items += [f"{no}{replace(container, element=name)}" for no, name in best]
    return items
