"""YAML that remembers where it was written, so that every mistake has a file and a line.

Scalars stay text until the loader asks for a type. So an operand named `on` or `N` is a name,
whatever YAML 1.1 would make of it.
"""

from __future__ import annotations

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

# What a draft leaves for its author to write.
PLACEHOLDER = "TODO"

# The least number that rounds to infinity.
_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103


@dataclass(frozen=True)
class Location:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class SpecError(Exception):
    """A mistake in a spec."""

    def __init__(self, location: Location, cause: str) -> None:
        super().__init__(f"{location}: {cause}")


def unknown(location: Location, kind: str, name: str, known: Collection[str]) -> SpecError:
    """The error for a name that is not among `known`, with the likeliest way out."""
    if close := difflib.get_close_matches(name, known, n=1):
        hint = f"did you mean `{close[0]}`?"
    else:
        hint = f"expected one of: {', '.join(known)}" if known else "there are none"
    return SpecError(location, f"unknown {kind} `{name}`; {hint}")


@dataclass(frozen=True)
class Node:
    """A scalar, a list, a mapping, or nothing. A mapping's values are located at their keys."""

    location: Location
    content: str | tuple[Node, ...] | dict[str, Node] | None

    def error(self, cause: str) -> SpecError:
        return SpecError(self.location, cause)

    def _mismatch(self, expected: str) -> SpecError:
        kinds = {tuple: "a list", dict: "a mapping", type(None): "nothing"}
        found = kinds.get(type(self.content), f"`{self.content}`")
        return self.error(f"expected {expected}, found {found}")

    def text(self) -> str:
        if not isinstance(self.content, str):
            raise self._mismatch("text")
        return self.content

    def integer(self) -> int:
        try:
            number = int(self.text())
        except (ValueError, SpecError):
            raise self._mismatch("an integer") from None
        if abs(number) >= 2**63:
            raise self.error(f"{number} does not fit in 64 bits")
        return number

    def number(self) -> float:
        try:
            number = float(self.text())
        except (ValueError, SpecError):
            raise self._mismatch("a number") from None
        if not abs(number) < _FLOAT32_OVERFLOW:
            raise self._mismatch("a number that float32 can hold")
        return number

    def flag(self) -> bool:
        word = self.content.lower() if isinstance(self.content, str) else None
        if word not in ("true", "false"):
            raise self._mismatch("true or false")
        return word == "true"

    def choice(self, kind: str, choices: Collection[str]) -> str:
        if self.text() not in choices:
            raise unknown(self.location, kind, self.text(), choices)
        return self.text()

    def items(self) -> tuple[Node, ...]:
        """A list's items. A scalar stands for a list of one."""
        if isinstance(self.content, str):
            return (self,)
        if not isinstance(self.content, tuple):
            raise self._mismatch("a list")
        return self.content

    def mapping(
        self, keys: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, Node]:
        if not isinstance(self.content, dict):
            raise self._mismatch("a mapping")
        for key, value in self.content.items():
            if keys is not None and key not in keys:
                raise unknown(value.location, "key", key, keys)
        for key in required:
            if key not in self.content:
                raise self.error(f"`{key}` is missing")
        return self.content


def _convert(node: yaml.Node, location: Location, enclosing: tuple[yaml.Node, ...] = ()) -> Node:
    def at(inner: yaml.Node) -> Location:
        return Location(location.file, inner.start_mark.line + 1)

    if node in enclosing:
        raise SpecError(location, "an alias refers to what holds it")
    enclosing = (*enclosing, node)
    if isinstance(node, yaml.SequenceNode):
        return Node(location, tuple(_convert(item, at(item), enclosing) for item in node.value))
    if not isinstance(node, yaml.MappingNode):
        if node.value == PLACEHOLDER:
            raise SpecError(location, f"this {PLACEHOLDER} of the draft is still to be filled in")
        return Node(location, None if node.tag.endswith(":null") else node.value)
    entries: dict[str, Node] = {}
    for key, value in node.value:
        name = _convert(key, at(key), enclosing).text()
        if name in entries:
            first = entries[name].location.line
            raise SpecError(at(key), f"`{name}` is repeated; it is first on line {first}")
        entries[name] = _convert(value, at(key), enclosing)
    return Node(location, entries)


def _parse(data: bytes, file: str) -> Node:
    try:
        root = yaml.compose(data, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = f"not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line + 1 != line:
            cause += f", {error.context} from line {error.context_mark.line + 1}"
        raise SpecError(Location(file, line), cause) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise SpecError(Location(file, line), f"not UTF-8 text: {error.reason}") from None
    except (ValueError, OverflowError):
        raise SpecError(Location(file, 1), "an escape names no character") from None
    if root is None:
        raise SpecError(Location(file, 1), "the spec is empty")
    return _convert(root, Location(file, 1))


def read(path: Path) -> Node:
    try:
        return _parse(path.read_bytes(), str(path))
    except OSError as error:
        raise SpecError(Location(str(path), 1), f"cannot read it: {error.strerror}") from None
    except RecursionError:
        raise SpecError(Location(str(path), 1), "it nests too deeply") from None
