"""Writes YAML the way that specs are laid out: whatever fits on a line goes on one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence

_WIDTH = 100


class Block(dict[str, object]):
    """A mapping that has a line for each key even where it would fit on one."""


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key}: {_inline(each)}' for key, each in value.items())}}}"
    if isinstance(value, str):
        plain = re.fullmatch(r"\w([\w .()]*[\w)])?", value) and value.lower() != "null"
        return value if plain else json.dumps(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value)


def lines(mapping: Mapping[str, object], indent: str = "") -> Iterator[str]:
    for key, value in mapping.items():
        line = f"{indent}{key}: {_inline(value)}"
        if isinstance(value, Block) or (isinstance(value, Mapping) and len(line) > _WIDTH):
            yield f"{indent}{key}:"
            yield from lines(value, indent + "  ")
        elif isinstance(value, list) and len(line) > _WIDTH:
            yield f"{indent}{key}:"
            yield from (f"{indent}  - {_inline(each)}" for each in value)
        else:
            yield line
