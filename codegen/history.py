"""Resolves a spec's first version and its history entries into whole versions.

Each mechanical delta changes the signature, writes its own History line, and records what it
takes to move a node across it.
"""

from __future__ import annotations

from dataclasses import dataclass

from codegen import groups, members
from codegen.model import Attribute, Migration, Operand, Version
from codegen.source import Location, Node, SpecError, unknown
from codegen.value_types import ELEMENT_TYPES, TypeSet, opset_of_sets, parse_types, spell

SECTIONS = ("inputs", "outputs", "attributes")

# An entry's deltas apply in this order, whatever order they are written in.
_DELTAS = ("remove", "rename", "attribute_to_input", "add", "change", "widen", "narrow")
_ENTRY_KEYS = ("note", *_DELTAS, "deprecate", "upgrade")

# How a History line says that each flag of a member holds.
_QUALITIES = {
    "optional": "optional",
    "required": "required",
    "variadic": "variadic",
    "mixed": "of mixed types",
    "refused": "refused",
    "past_end": "allowed to equal the rank",
}


@dataclass
class _Member:
    name: str
    node: Node
    # Its position or name in the version before.
    origin: int | str | None = None


def _show(node: Node) -> str:
    if isinstance(node.content, tuple):
        return ", ".join(map(_show, node.content))
    return node.text()


def _describe_change(name: str, key: str, value: Node) -> str:
    if key in _QUALITIES:
        holds = value.content is not None and value.flag()
        return f"`{name}` is {'now' if holds else 'no longer'} {_QUALITIES[key]}."
    if key == "at_least":
        return f"`{name}` now takes {1 if value.content is None else value.integer()} or more."
    if value.content is None:
        return f"`{name}` no longer has a `{key}`."
    if key == "values":
        return f"`{name}` is now one of {_show(value)}."
    return f"The {key} of `{name}` is now {_show(value)}."


class _Signature:
    """The operator as it stands while its history is replayed."""

    def __init__(self, domain: str, since: int, grouped: tuple[Attribute, ...]) -> None:
        self.grouped = grouped
        self.domain = domain
        self.since = since
        self.sections: dict[str, list[_Member]] = {section: [] for section in SECTIONS}
        self.types: dict[str, TypeSet] = {}
        self.deprecated = False
        self.changes: list[str] = []

    def begin(self, since: int) -> None:
        self.since = since
        self.changes = []
        for section in ("inputs", "outputs"):
            for position, member in enumerate(self.sections[section]):
                member.origin = position
        for member in self.sections["attributes"]:
            member.origin = member.name

    def _parse_types(self, node: Node) -> TypeSet:
        return parse_types(node, opset_of_sets(self.domain, self.since))

    def _named(self, name: str) -> list[tuple[str, _Member]]:
        """`outputs.mean` tells an output from an input of the same name."""
        return [
            (section, member)
            for section, listed in self.sections.items()
            for member in listed
            if name in (member.name, f"{section}.{member.name}")
        ]

    def _find(self, name: str, where: Node) -> tuple[str, _Member]:
        found = self._named(name)
        if len(found) > 1:
            choices = " or ".join(f"{section}.{name}" for section, _ in found)
            raise where.error(f"`{name}` is ambiguous; write {choices}")
        if not found:
            names = [member.name for listed in self.sections.values() for member in listed]
            raise unknown(where.location, "input, output or attribute", name, names)
        return found[0]

    def _insert(self, section: str, name: str, node: Node, origin: str | None = None) -> None:
        listed = self.sections[section]
        if any(member.name == name for member in listed):
            raise node.error(f"there is already an {section[:-1]} named `{name}`")
        fields = dict(members.long_form(node).mapping())
        position = fields.pop("at").integer() if "at" in fields else len(listed)
        if not 0 <= position <= len(listed) or (section != "inputs" and position < len(listed)):
            raise node.error(f"`{name}` cannot go at position {position}")
        listed.insert(position, _Member(name, Node(node.location, fields), origin))

    def add(self, node: Node) -> None:
        for section, entries in node.mapping((*SECTIONS, "types")).items():
            for name, entry in entries.mapping().items():
                if section != "types":
                    self._insert(section, name, entry)
                    self.changes.append(f"Adds the {section[:-1]} `{name}`.")
                    continue
                if name in self.types or name in ELEMENT_TYPES:
                    raise entry.error(f"there is already a type named `{name}`")
                self.types[members.identifier(name, entry)] = self._parse_types(entry)
                self.changes.append(f"Adds the type `{name}`: {spell(self.types[name])}.")

    def remove(self, node: Node) -> None:
        for item in node.items():
            name = item.text()
            if (variable := name.removeprefix("types.")) in self.types:
                if found := self._named(name):
                    choices = f"types.{name} or {found[0][0]}.{name}"
                    raise item.error(f"`{name}` is ambiguous; write {choices}")
                del self.types[variable]
                continue
            section, member = self._find(name, item)
            self.sections[section].remove(member)
            self.changes.append(f"Removes the {section[:-1]} `{member.name}`.")
        # A node's outputs keep their positions when it is upgraded.
        for position, output in enumerate(self.sections["outputs"]):
            if output.origin != position:
                raise node.error(f"this would move `{output.name}`; only the last outputs can go")

    def rename(self, node: Node) -> None:
        for name, target in node.mapping().items():
            section, member = self._find(name, target)
            if any(other.name == target.text() for other in self.sections[section]):
                raise target.error(f"there is already an {section[:-1]} named `{target.text()}`")
            self.changes.append(f"Renames the {section[:-1]} `{member.name}` to `{target.text()}`.")
            member.name = members.identifier(target.text(), target)

    def attribute_to_input(self, node: Node) -> None:
        for name, entry in node.mapping().items():
            _, member = self._find(f"attributes.{name}", entry)
            kind = members.parse_attribute(name, member.node).type
            if kind not in ("int", "ints", "axis", "float", "floats", "tensor"):
                raise entry.error(f"an attribute of type {kind} cannot become an input")
            self.sections["attributes"].remove(member)
            fields = dict(members.long_form(entry).mapping())
            new_name = fields.pop("as").text() if "as" in fields else name
            self._insert("inputs", new_name, Node(entry.location, fields), origin=name)
            self.changes.append(f"The attribute `{name}` becomes the input `{new_name}`.")

    def change(self, node: Node) -> None:
        for name, entry in node.mapping().items():
            _, member = self._find(name, entry)
            before, changed = member.node.mapping(), members.long_form(entry).mapping()
            if absent := [k for k, v in changed.items() if v.content is None and k not in before]:
                raise entry.error(f"`{member.name}` has no `{absent[0]}` to clear")
            merged = before | changed
            kept = {key: value for key, value in merged.items() if value.content is not None}
            member.node = Node(entry.location, kept)
            self.changes += [
                _describe_change(member.name, key, value)
                for key, value in changed.items()
                if key not in ("doc", "use", "of", "type_from", "nullable", "stays_narrow")
            ]

    def _retype(self, node: Node, *, widen: bool) -> None:
        for name, entry in node.mapping().items():
            if name not in self.types:
                raise unknown(entry.location, "type variable", name, self.types)
            before, listed = self.types[name], self._parse_types(entry)
            self.types[name] = before | listed if widen else before - listed
            if self.types[name] == before:
                raise entry.error(f"this leaves `{name}` as it was")
            if not self.types[name]:
                raise entry.error(f"this leaves `{name}` with no type")
            verb = "also allows" if widen else "no longer allows"
            self.changes.append(f"`{name}` {verb} {spell(before ^ self.types[name])}.")

    def widen(self, node: Node) -> None:
        self._retype(node, widen=True)

    def narrow(self, node: Node) -> None:
        self._retype(node, widen=False)

    def migration(self, upgrade: str | None) -> Migration:
        renamed = {
            member.origin: member.name
            for member in self.sections["attributes"]
            if isinstance(member.origin, str) and member.origin != member.name
        }
        return Migration(upgrade, renamed, tuple(each.origin for each in self.sections["inputs"]))

    def resolve(self, location: Location, migration: Migration | None) -> Version:
        inputs, outputs, attributes = (self.sections[section] for section in SECTIONS)
        version = Version(
            since=self.since,
            location=location,
            inputs=tuple(members.parse_operand(m.name, m.node, is_input=True) for m in inputs),
            outputs=tuple(members.parse_operand(m.name, m.node, is_input=False) for m in outputs),
            attributes=(
                *(members.parse_attribute(m.name, m.node) for m in attributes),
                *self.grouped,
            ),
            types=dict(self.types),
            deprecated=self.deprecated,
            changes=tuple(self.changes) if migration else ("First version.",),
            migration=migration,
        )
        _check(version)
        return version


def _check_operands(version: Version, operands: tuple[Operand, ...]) -> None:
    for operand in operands:
        if operand.type not in version.types and operand.type not in ELEMENT_TYPES:
            raise unknown(operand.location, "type", operand.type, [*version.types, *ELEMENT_TYPES])
        if operand.variadic and operand is not operands[-1]:
            raise SpecError(operand.location, f"`{operand.name}` is variadic, so it must be last")


def _check(version: Version) -> None:
    if not version.outputs:
        raise SpecError(version.location, "an operator needs an output")
    _check_operands(version, version.inputs)
    _check_operands(version, version.outputs)
    for name in version.types:
        if all(operand.type != name for operand in version.inputs + version.outputs):
            raise SpecError(version.location, f"no input or output has the type `{name}`")
    inputs = [each.name for each in version.inputs if each.at_least > 0]
    names = [each.name for each in version.attributes]
    for attribute in version.attributes:
        if attribute.group and (names.count(attribute.name) > 1 or attribute.group in names):
            raise SpecError(attribute.location, f"the group `{attribute.group}` repeats a name")
        if attribute.of is not None and attribute.of not in inputs:
            raise unknown(attribute.location, "required input", attribute.of, inputs)
    sources = [
        each.name
        for each in version.attributes
        if each.type == "element_type" and not each.may_be_absent
    ]
    for output in version.outputs:
        if output.type_from is not None and output.type_from not in sources:
            raise unknown(output.location, "element_type attribute", output.type_from, sources)


def _apply(signature: _Signature, entry: Node) -> Version:
    fields = entry.mapping(_ENTRY_KEYS)
    if not fields:
        raise entry.error("the entry is empty; say in a `note` what changed")
    if "upgrade" in fields and "note" not in fields:
        raise fields["upgrade"].error("a change of meaning needs a `note` that says what it is")
    if note := members.text(fields, "note"):
        signature.changes.append(note)
    for delta in _DELTAS:
        if delta in fields:
            getattr(signature, delta)(fields[delta])
    if "deprecate" in fields:
        signature.deprecated = fields["deprecate"].flag()
        signature.changes.append("Deprecated." if signature.deprecated else "In use again.")
    upgrade = members.text(fields, "upgrade")
    if upgrade is not None:
        members.identifier(upgrade, fields["upgrade"])
    return signature.resolve(entry.location, signature.migration(upgrade))


def resolve_versions(root: Node, domain: str) -> tuple[Version, ...]:
    fields = root.mapping()
    grouped = groups.attributes_of(fields["groups"]) if "groups" in fields else ()
    signature = _Signature(domain, fields["since"].integer(), grouped)
    if signature.since < 1:
        raise fields["since"].error("opsets start at 1")
    first = {key: fields[key] for key in (*SECTIONS, "types") if key in fields}
    signature.add(Node(root.location, first))
    signature.deprecated = members.flag(fields, "deprecated")
    versions = [signature.resolve(fields["since"].location, None)]
    for key, entry in (fields["history"].mapping() if "history" in fields else {}).items():
        since = Node(entry.location, key).integer()
        if since <= signature.since:
            raise entry.error(f"opset {since} must come after opset {signature.since}")
        signature.begin(since)
        versions.append(_apply(signature, entry))
    return tuple(versions)
