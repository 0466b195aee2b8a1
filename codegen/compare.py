"""Holds specs against `onnx.defs` and prints each difference as `file:line: difference`.

A spec may say more than ONNX's schemas can: ranks, ranges, enums, and a default that ONNX gives
only in prose. The names of type variables are its own. Specs in other domains are only loaded.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codegen import loader, standard
from codegen.model import Attribute, AttributeType, Default, Operand, Spec, Version
from codegen.source import Location, SpecError
from codegen.value_types import spell

# How a model stores each type of attribute that ONNX does not tell apart.
_STORED_AS = {
    AttributeType.BOOL: AttributeType.INT,
    AttributeType.AXIS: AttributeType.INT,
    AttributeType.ELEMENT_TYPE: AttributeType.INT,
    AttributeType.ENUM: AttributeType.STRING,
}


@dataclass(frozen=True)
class _Difference:
    location: Location
    text: str


def _differ(location: Location, what: str, ours: object, theirs: object) -> Iterator[_Difference]:
    if ours != theirs:
        yield _Difference(location, f"{what} {ours} here, but {theirs} in ONNX")


def _arity(operand: Operand) -> str:
    if not operand.variadic:
        return "optional" if operand.optional else "required"
    types = "mixed types" if operand.mixed else "one type"
    return f"variadic ({operand.at_least} or more, of {types})"


def _names(operands: tuple[Operand, ...]) -> str:
    return f"({', '.join(each.name for each in operands)})"


def _operands(ours: Version, theirs: Version) -> Iterator[_Difference]:
    for side, mine, given in (
        ("input", ours.inputs, theirs.inputs),
        ("output", ours.outputs, theirs.outputs),
    ):
        yield from _differ(ours.location, f"the {side}s are", _names(mine), _names(given))
        by_name = {each.name: each for each in given}
        for operand in mine:
            if (other := by_name.get(operand.name)) is None:
                continue
            what = f"the {side} `{operand.name}`"
            yield from _differ(operand.location, f"{what} is", _arity(operand), _arity(other))
            if extra := ours.types_of(operand) - theirs.types_of(other):
                yield _Difference(ours.location, f"ONNX does not let {what} be {spell(extra)}")
            if missing := theirs.types_of(other) - ours.types_of(operand):
                yield _Difference(ours.location, f"ONNX also lets {what} be {spell(missing)}")


def _sharing(version: Version) -> str:
    """The groups of operands that a variable binds to one type, where that rules anything out."""
    groups: dict[str, list[Operand]] = {}
    for operand in version.inputs + version.outputs:
        if len(version.types_of(operand)) > 1 and not operand.mixed:
            groups.setdefault(operand.type, []).append(operand)
    return " ".join(_names(tuple(each)) for each in groups.values() if len(each) > 1) or "none"


def _stored(kind: AttributeType, value: Default) -> object:
    if isinstance(value, tuple):
        return [_stored(kind, each) for each in value]
    if kind == AttributeType.ELEMENT_TYPE:
        return standard.ELEMENT_CODES[str(value)]
    if isinstance(value, float):
        return standard.as_float32(value)
    return int(value) if isinstance(value, bool) else value


def _attribute(ours: Attribute, theirs: Attribute) -> Iterator[_Difference]:
    def need(attribute: Attribute) -> str:
        return "required" if attribute.required else "optional"

    def default(attribute: Attribute) -> str:
        value = attribute.default
        return "absent" if value is None else repr(_stored(attribute.type, value))

    what = f"the attribute `{ours.name}` is"
    yield from _differ(ours.location, what, _STORED_AS.get(ours.type, ours.type), theirs.type)
    yield from _differ(ours.location, what, need(ours), need(theirs))
    if theirs.default is not None:
        what = f"the default of `{ours.name}` is"
        yield from _differ(ours.location, what, default(ours), default(theirs))


def _attributes(ours: Version, theirs: Version) -> Iterator[_Difference]:
    unmatched = {each.name: each for each in theirs.attributes}
    for attribute in ours.attributes:
        if attribute.name in unmatched:
            yield from _attribute(attribute, unmatched.pop(attribute.name))
        else:
            yield _Difference(attribute.location, f"ONNX has no attribute `{attribute.name}`")
    for name in unmatched:
        yield _Difference(ours.location, f"ONNX also has the attribute `{name}`")


def _version(ours: Version, theirs: Version) -> Iterator[_Difference]:
    def state(version: Version) -> str:
        return "deprecated" if version.deprecated else "in use"

    yield from _operands(ours, theirs)
    what = "the operands that share a type are"
    yield from _differ(ours.location, what, _sharing(ours), _sharing(theirs))
    yield from _attributes(ours, theirs)
    yield from _differ(ours.location, "it is", state(ours), state(theirs))


# ONNX Runtime's optimiser writes this one without a domain.
_IN_THE_MAIN_DOMAIN_BY_MISTAKE = {"SimplifiedLayerNormalization"}


def differences(spec: Spec) -> list[str]:
    """Each is given once, for the first version that has it."""
    if spec.domain not in standard.domains() or spec.name in _IN_THE_MAIN_DOMAIN_BY_MISTAKE:
        return []
    schemas = standard.operators().get((spec.domain, spec.name))
    if schemas is None:
        return [f"{spec.location}: ONNX has no operator {spec.qualified_name}"]
    unmatched = {schema.since_version: standard.version(schema) for schema in schemas}
    found: dict[str, str] = {}
    for version in spec.versions:
        each_difference = (
            _version(version, unmatched.pop(version.since))
            if version.since in unmatched
            else [_Difference(version.location, f"ONNX has no version {version.since}")]
        )
        for each in each_difference:
            found.setdefault(
                each.text, f"{each.location}: {spec.name}-{version.since}: {each.text}"
            )
    missing = [f"{spec.location}: ONNX also has {spec.name}-{since}" for since in unmatched]
    return missing + list(found.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", type=Path, metavar="SPEC")
    lines = []
    for path in parser.parse_args().specs:
        try:
            lines += differences(loader.load(path))
        except SpecError as error:
            lines.append(str(error))
    for line in lines:
        print(line)
    sys.exit(1 if lines else 0)


if __name__ == "__main__":
    main()
