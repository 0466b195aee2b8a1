"""Lays an operator's versions out as the constant arrays of ops/core/schema.h."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from codegen import cpp
from codegen.model import Attribute, AttributeType, Operand, Spec, Version


@dataclass(frozen=True)
class Array:
    type: str
    name: str
    rows: tuple[str, ...]


def _struct(**fields: str | None) -> str:
    return f"{{{', '.join(f'.{key} = {value}' for key, value in fields.items() if value)}}}"


def _if(condition: bool) -> str | None:
    return "true" if condition else None


class VersionTable:
    """Versions share an array for as long as its rows do not change."""

    def __init__(self, spec: Spec) -> None:
        self._arrays: dict[tuple[str, tuple[str, ...]], Array] = {}
        self.versions = [self._version(version) for version in spec.versions]
        self.arrays = list(self._arrays.values())

    def _array(self, element: str, name: str, rows: Iterable[str]) -> str | None:
        array = Array(element, name, tuple(rows))
        if not array.rows:
            return None
        return self._arrays.setdefault((element, array.rows), array).name

    def _operands(self, version: Version, name: str, operands: Sequence[Operand]) -> str | None:
        rows = []
        for operand in operands:
            types = self._array(
                "TypeGroup",
                f"kTypes{version.since}_{operand.type}",
                cpp.type_groups(version.types_of(operand)),
            )
            rows.append(
                _struct(
                    name=cpp.literal(operand.name),
                    type_name=cpp.literal(operand.type),
                    types=types,
                    at_least=str(operand.at_least),
                    variadic=_if(operand.variadic),
                    mixed=_if(operand.mixed),
                    stays_narrow=_if(operand.stays_narrow),
                    refused=_if(operand.refused),
                )
            )
        return self._array("OperandSchema", f"k{name}{version.since}", rows)

    def _default(self, attribute: Attribute, suffix: str) -> str | None:
        default = attribute.default
        if default is None:
            return None
        if attribute.type == AttributeType.ELEMENT_TYPE:
            return f"static_cast<int64_t>({cpp.element_type(str(default))})"
        if isinstance(default, int):
            return f"int64_t{{{int(default)}}}"
        if isinstance(default, float):
            return cpp.literal(default)
        if isinstance(default, str):
            return f"std::string_view({cpp.literal(default)})"
        item = {AttributeType.INTS: "int64_t", AttributeType.FLOATS: "float"}.get(
            attribute.type, "std::string_view"
        )
        items = self._array(item, f"kDefault{suffix}", map(cpp.literal, default))
        return f"std::span<const {item}>({items or ''})"

    def _attribute(self, version: Version, attribute: Attribute) -> str:
        suffix = f"{version.since}_{attribute.name}"
        kind = "tensor" if attribute.type == AttributeType.SPARSE_TENSOR else attribute.type
        values = map(cpp.literal, attribute.values)
        return _struct(
            name=cpp.literal(attribute.name),
            kind=f"AttributeKind::k{cpp.camel(kind)}",
            required=_if(attribute.required),
            default_value=self._default(attribute, suffix),
            values=self._array("std::string_view", f"kValues{suffix}", values),
            min=None if attribute.min is None else str(attribute.min),
            max=None if attribute.max is None else str(attribute.max),
        )

    def _migration(self, version: Version) -> str | None:
        if (migration := version.migration) is None:
            return None
        renames = (
            f"{{{cpp.literal(old)}, {cpp.literal(new)}}}"
            for old, new in migration.renamed_attributes.items()
        )
        sources = (
            _struct(
                position=str(source) if isinstance(source, int) else None,
                attribute=cpp.literal(source) if isinstance(source, str) else None,
                as_vector=_if(isinstance(source, str) and operand.rank == (1, 1)),
            )
            for source, operand in zip(migration.input_sources, version.inputs, strict=True)
        )
        return _struct(
            upgrade=migration.upgrade,
            renamed_attributes=self._array("Rename", f"kRenames{version.since}", renames),
            input_sources=self._array("InputSource", f"kSources{version.since}", sources),
        )

    def _version(self, version: Version) -> str:
        attributes = [self._attribute(version, each) for each in version.attributes]
        return _struct(
            since=str(version.since),
            inputs=self._operands(version, "Inputs", version.inputs),
            outputs=self._operands(version, "Outputs", version.outputs),
            attributes=self._array("AttributeSchema", f"kAttributes{version.since}", attributes),
            deprecated=_if(version.deprecated),
            migration=self._migration(version),
        )
