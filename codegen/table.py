"""The operators and kernels that one binary selects."""

from __future__ import annotations

import json
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from codegen import cpp
from codegen.describe import describe
from codegen.model import PORTABLE, Spec
from codegen.source import SpecError


@dataclass(frozen=True)
class Target:
    """An operator as Bazel knows it."""

    spec: Spec
    header: str
    label: str


@dataclass(frozen=True)
class KernelSet:
    """The fields of its namesake in ops/core/op_table.h."""

    backend: str
    selector: str
    narrow_floats: bool
    symbols: Sequence[cpp.KernelSymbol]


@dataclass(frozen=True)
class Entry:
    spec: Spec
    header: str
    backends: Sequence[KernelSet]

    @property
    def has_activation(self) -> bool:
        """It is defined beside the CPU's kernels."""
        return bool(self.spec.traits.activation) and any(e.backend == "cpu" for e in self.backends)

    def description(self) -> str:
        """JSON with the fields of OpDoc and of OpSpelling, both in tools/."""
        spec = self.spec
        attributes = {
            each.name: {
                "field": cpp.path(each),
                "enumerators": [cpp.enumerator(spec, each, value) for value in each.values],
            }
            for each in spec.newest.attributes
        }
        spelling = {
            "header": self.header,
            "scope": cpp.namespace(spec),
            "op_class": f"{spec.name}Op",
            "attributes": attributes,
            "symbols": [[symbol.name for symbol in each.symbols] for each in self.backends],
        }
        return json.dumps({**describe(spec), **spelling})


@dataclass(frozen=True)
class Table:
    entries: Sequence[Entry]  # By domain, and then by name.
    missing: Sequence[Target]  # In whole or in part.


def _kernel_sets(spec: Spec) -> list[KernelSet]:
    if spec.view:
        return [KernelSet(PORTABLE, "{}", narrow_floats=True, symbols=[cpp.view_symbol(spec)])]
    return [
        KernelSet(
            each.backend,
            cpp.selector(spec, each),
            each.narrow_floats,
            cpp.kernel_symbols(spec, each),
        )
        for each in spec.kernels
    ]


def _needed_sets(spec: Spec, needed: Set[str]) -> list[KernelSet]:
    sets = [
        replace(each, symbols=[s for s in each.symbols if cpp.qualified(spec, s.name) in needed])
        for each in _kernel_sets(spec)
    ]
    return [each for each in sets if each.symbols]


def _check_distinct(targets: Sequence[Target]) -> None:
    seen: dict[str, Spec] = {}
    for spec in (target.spec for target in targets):
        other = seen.setdefault(cpp.op_class(spec), spec)
        if other is not spec:
            cause = f"{spec.name} is also defined at {other.location}"
            raise SpecError(spec.location, f"{cause}; use that, or give this one another `domain`")


def select(listed: Sequence[Target], others: Sequence[Target], needed: Set[str]) -> Table:
    """All of each listed operator, and of the others the classes and kernels that are needed."""
    _check_distinct([*others, *listed])
    entries = [Entry(each.spec, each.header, _kernel_sets(each.spec)) for each in listed]
    entries += [
        Entry(each.spec, each.header, _needed_sets(each.spec, needed))
        for each in others
        if cpp.op_class(each.spec) in needed
    ]
    return Table(sorted(entries, key=lambda each: (each.spec.domain, each.spec.name)), others)
