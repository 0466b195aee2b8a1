"""The named groups of attributes in groups.yaml, which several operators share."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from codegen import members, source
from codegen.model import Attribute
from codegen.source import Node


@cache
def load() -> dict[str, tuple[Attribute, ...]]:
    root = source.read(Path(__file__).with_name("groups.yaml"))
    return {
        group: tuple(
            replace(members.parse_attribute(name, node), group=group)
            for name, node in attributes.mapping().items()
        )
        for group, attributes in root.mapping().items()
    }


def attributes_of(listed: Node) -> tuple[Attribute, ...]:
    """Each is located where the spec lists its group."""
    return tuple(
        replace(attribute, location=item.location)
        for item in listed.items()
        for attribute in load()[item.choice("group", load())]
    )
