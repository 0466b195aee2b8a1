"""Prints a first spec of an ONNX operator, with its whole history as deltas.

What only a reader of the standard can say is left as TODO: the summary, the relation, the kernels,
and a note for each version whose wording changed. Which integers are flags, axes and element types
is guessed from their names. Enums, ranges, ranks, uses and upgrades are left to add.
"""

from __future__ import annotations

import argparse
import difflib
from dataclasses import replace
from itertools import pairwise

from onnx.defs import OpSchema

from codegen import layout, standard
from codegen.deltas import deltas, signature
from codegen.model import Attribute, AttributeType, Operand, Version
from codegen.source import PLACEHOLDER

_FLAGS = frozenset(
    """align_corners allowzero antialias broadcast ceil_mode center_point_box count_include_pad
    detect_negative detect_positive exclude_outside exclusive fmod input_forget interleaved inverse
    is_case_sensitive is_causal is_test keepdims largest linear_before_reset new_axis
    noop_with_empty_axes onesided periodic reverse saturate select_last_index sorted spatial
    training_mode transA transB upper""".split()  # noqa: SIM905
)
_ELEMENT_TYPE_ATTRIBUTES = ("to", "dtype", "output_datatype", "stash_type", "softmax_precision")


def _refine_attribute(attribute: Attribute, version: Version) -> Attribute:
    default = attribute.default
    if attribute.type != AttributeType.INT:
        return attribute
    if attribute.name in _FLAGS:
        flag = None if default is None else bool(default)
        return replace(attribute, type=AttributeType.BOOL, default=flag)
    if attribute.name in _ELEMENT_TYPE_ATTRIBUTES:
        name = next((n for n, code in standard.ELEMENT_CODES.items() if code == default), None)
        return replace(attribute, type=AttributeType.ELEMENT_TYPE, default=name)
    if attribute.name == "axis":
        return replace(attribute, type=AttributeType.AXIS, of=version.inputs[0].name)
    return attribute


def _refine(version: Version, fixed: dict[str, str]) -> Version:
    """Says what ONNX's schemas leave to prose. `fixed` maps variables to their only type."""
    attributes = tuple(_refine_attribute(each, version) for each in version.attributes)
    sources = [
        each.name
        for each in attributes
        if each.type == AttributeType.ELEMENT_TYPE and not each.may_be_absent
    ]

    def operand(each: Operand) -> Operand:
        return replace(each, type=fixed.get(each.type, each.type))

    def output(each: Operand) -> Operand:
        untyped = sources and version.type_source(each) is None
        return replace(operand(each), type_from=sources[0] if untyped else None)

    return replace(
        version,
        inputs=tuple(map(operand, version.inputs)),
        outputs=tuple(map(output, version.outputs)),
        attributes=attributes,
        types={name: types for name, types in version.types.items() if name not in fixed},
    )


def _fixed_variables(versions: list[Version]) -> dict[str, str]:
    """The type variables that only ever allow one type of tensor."""
    fixed = {}
    for name in {name for version in versions for name in version.types}:
        first, *others = {each for version in versions for each in version.types.get(name, ())}
        if first.is_tensor and not others:
            fixed[name] = first.element
    return fixed


def _reworded(old: OpSchema, new: OpSchema) -> bool:
    """Whether the text of the operator, or of a member that both versions have, changed."""

    def wording(schema: OpSchema) -> dict[str, list[str]]:
        texts = {"": schema.doc or ""}
        texts |= {f"input {each.name}": each.description for each in schema.inputs}
        texts |= {f"output {each.name}": each.description for each in schema.outputs}
        texts |= {name: each.description for name, each in schema.attributes.items()}
        return {key: text.split() for key, text in texts.items()}

    before, after = wording(old), wording(new)
    return any(before[key] != after[key] for key in before.keys() & after.keys())


def _entry(changes: dict[str, object], *, reworded: bool) -> dict[str, object]:
    if reworded or not changes:
        return layout.Block(note=PLACEHOLDER, **changes)
    return changes if list(changes) in (["widen"], ["deprecate"]) else layout.Block(changes)


def draft(domain: str, name: str) -> str:
    schemas = standard.operators()[domain, name]
    published = [standard.version(schema) for schema in schemas]
    fixed = _fixed_variables(published)
    versions = [_refine(version, fixed) for version in published]
    first, newest = versions[0], versions[-1]
    history = layout.Block(
        (str(new.since), _entry(deltas(old, new, domain), reworded=_reworded(*pair)))
        for (old, new), pair in zip(pairwise(versions), pairwise(schemas), strict=True)
    )
    spec = {
        "op": name,
        "domain": domain,
        "summary": PLACEHOLDER,
        "since": first.since,
        "deprecated": first.deprecated,
        **signature(first, domain),
        "relation": PLACEHOLDER,
        "any_rank": any(newest.type_source(output) is None for output in newest.outputs),
        "history": history,
        "kernels": PLACEHOLDER,
    }
    given = {key: value for key, value in spec.items() if value}
    return "".join(f"{line}\n" for line in layout.lines(given))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operator", help="as in CumSum or LabelEncoder")
    wanted = parser.parse_args().operator
    domains = {name: domain for domain, name in standard.operators()}
    if wanted not in domains:
        close = difflib.get_close_matches(wanted, domains, n=1)
        hint = f"; did you mean {close[0]}?" if close else ""
        parser.error(f"ONNX has no operator {wanted}{hint}")
    print(draft(domains[wanted], wanted), end="")


if __name__ == "__main__":
    main()
