"""Turns whole versions into a spec's first signature and its deltas: the inverse of history.py."""

from __future__ import annotations

import difflib
from collections.abc import Mapping

from codegen.history import SECTIONS
from codegen.layout import Block
from codegen.model import Attribute, Operand, Version
from codegen.value_types import TypeSet, abbreviate, opset_of_sets

_FLAGS = ("optional", "variadic", "mixed", "required")

_Fields = dict[str, object]
_Sections = dict[str, dict[str, _Fields]]


def _fields(member: Operand | Attribute) -> _Fields:
    fields: _Fields = {"type": str(member.type)}
    if isinstance(member, Attribute):
        fields |= {"of": member.of, "required": member.required or None, "default": member.default}
    else:
        fields |= {
            "optional": member.optional or None,
            "variadic": member.variadic or None,
            "at_least": member.at_least if member.variadic and member.at_least != 1 else None,
            "mixed": member.mixed or None,
            "type_from": member.type_from,
        }
    return {key: value for key, value in fields.items() if value is not None}


def _sections(version: Version) -> _Sections:
    return {
        section: {member.name: _fields(member) for member in getattr(version, section)}
        for section in SECTIONS
    }


def _short(members: Mapping[str, _Fields]) -> _Fields:
    return {
        name: fields["type"] if list(fields) == ["type"] else fields
        for name, fields in members.items()
    }


def _listing(members: Mapping[str, _Fields]) -> _Fields:
    short = _short(members)
    return short if all(isinstance(each, str) for each in short.values()) else Block(short)


def _one_or_list(items: list[str]) -> str | list[str]:
    return items[0] if len(items) == 1 else items


def _additions(sections: _Sections, types: Mapping[str, TypeSet], opset: int) -> Block:
    added = {section: _listing(members) for section, members in sections.items()}
    added["types"] = {
        name: _one_or_list(abbreviate(allowed, allowed, opset)) for name, allowed in types.items()
    }
    return Block((key, value) for key, value in added.items() if value)


def signature(version: Version, domain: str) -> _Fields:
    return _additions(_sections(version), version.types, opset_of_sets(domain, version.since))


def _changed_fields(old: _Fields, new: _Fields) -> _Fields:
    cleared: _Fields = {key: False if key in _FLAGS else None for key in old}
    # By `repr`, since a default of 2.0 is not one of 2.
    return {
        key: value for key, value in (cleared | new).items() if repr(old.get(key)) != repr(value)
    }


class _Editor:
    """Takes one version's members to the next's. Call the deltas in the order they apply in."""

    def __init__(self, old: Version, new: Version) -> None:
        self._current, self._goal = _sections(old), _sections(new)
        self._variables = set(old.types)
        self._dropped = [name for name in old.types if name not in new.types]
        # Each new input that was an attribute, as TopK's `K` was `k`.
        self._moved = {
            name: attribute
            for name in self._missing("inputs")
            for attribute in self._current["attributes"]
            if attribute not in self._goal["attributes"]
            and f"_{name.lower()}".endswith(f"_{attribute}")
        }

    def _missing(self, section: str) -> list[str]:
        return [name for name in self._goal[section] if name not in self._current[section]]

    def _reference(self, section: str, name: str) -> str:
        users = sum(name in members for members in (*self._current.values(), self._variables))
        return name if users == 1 else f"{section}.{name}"

    def _new_name(self, section: str, name: str) -> str | None:
        """The new operand that takes this one's place, or a new attribute much like this one."""
        if section == "attributes":
            fields = self._current[section][name]
            alike = [each for each in self._missing(section) if self._goal[section][each] == fields]
            return next(iter(difflib.get_close_matches(name, alike)), None)
        position, goal = list(self._current[section]).index(name), list(self._goal[section])
        if position >= len(goal) or goal[position] in self._moved:
            return None
        return goal[position] if goal[position] in self._missing(section) else None

    def _insert(self, section: str, name: str) -> _Fields:
        members, goal = list(self._current[section].items()), list(self._goal[section])
        position = len(members)
        if section == "inputs":
            position = sum(goal.index(other) < goal.index(name) for other, _ in members)
        fields = self._goal[section][name]
        self._current[section] = dict([*members[:position], (name, fields), *members[position:]])
        return fields | ({"at": position} if position < len(members) else {})

    def remove_and_rename(self) -> tuple[list[str], dict[str, str]]:
        fates = {
            (section, name): self._new_name(section, name)
            for section in SECTIONS
            for name in self._current[section]
            if name not in self._goal[section] and name not in self._moved.values()
        }
        removed, renamed = [self._reference("types", name) for name in self._dropped], {}
        for (section, name), new_name in sorted(fates.items(), key=lambda fate: bool(fate[1])):
            if new_name is None:
                removed.append(self._reference(section, name))
                del self._current[section][name]
            else:
                renamed[self._reference(section, name)] = new_name
                members = self._current[section].items()
                self._current[section] = {new_name if n == name else n: f for n, f in members}
        return removed, renamed

    def attribute_to_input(self) -> dict[str, _Fields]:
        moved = {}
        for name, attribute in self._moved.items():
            is_list = self._current["attributes"].pop(attribute)["type"] in ("ints", "floats")
            fields = self._insert("inputs", name) | ({"rank": 1} if is_list else {})
            moved[attribute] = fields | ({"as": name} if name != attribute else {})
        return moved

    def add(self) -> _Sections:
        return {
            section: {name: self._insert(section, name) for name in self._missing(section)}
            for section in SECTIONS
        }

    def change(self) -> dict[str, _Fields]:
        return {
            self._reference(section, name): changed
            for section in SECTIONS
            for name, old in self._current[section].items()
            if (changed := _changed_fields(old, self._goal[section][name]))
        }


def deltas(old: Version, new: Version, domain: str) -> _Fields:
    opset = opset_of_sets(domain, new.since)
    editor = _Editor(old, new)
    removed, renamed = editor.remove_and_rename()
    kept = {name: (old.types[name], new.types[name]) for name in new.types if name in old.types}
    added = {name: types for name, types in new.types.items() if name not in kept}
    entry: _Fields = {
        "remove": _one_or_list(removed),
        "rename": renamed,
        "attribute_to_input": _listing(editor.attribute_to_input()),
        "add": _additions(editor.add(), added, opset),
        "change": _short(editor.change()),
        "widen": {
            name: _one_or_list(abbreviate(after - before, after, opset))
            for name, (before, after) in kept.items()
            if after - before
        },
        "narrow": {
            name: _one_or_list(abbreviate(before - after, before - after, opset))
            for name, (before, after) in kept.items()
            if before - after
        },
    }
    entry = {key: value for key, value in entry.items() if value}
    return entry | ({"deprecate": new.deprecated} if new.deprecated != old.deprecated else {})
