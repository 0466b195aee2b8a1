"""The format can hold all of ONNX, and the comparison with ONNX notices what it should."""

import sys

import onnx
import pytest

from codegen import compare, cpp, draft, loader, standard
from codegen.source import SpecError
from codegen.value_types import ELEMENT_TYPES, NEWEST_OPSET
from codegen.version_table import VersionTable


def filled_in(name, domain=""):
    text = draft.draft(domain, name)
    return text.replace("kernels: TODO", "kernels: {cpu: untyped}").replace("TODO", "Written")


def load(folder, text):
    (folder / "op.yaml").write_text(text)
    return loader.load(folder / "op.yaml")


def test_knows_the_opsets_and_element_types_of_onnx():
    assert onnx.defs.onnx_opset_version() == NEWEST_OPSET
    assert set(standard.ELEMENT_CODES) == set(ELEMENT_TYPES)
    assert len(ELEMENT_TYPES) == len(onnx.helper.get_all_tensor_dtypes())


@pytest.mark.parametrize(("domain", "name"), sorted(standard.operators()))
def test_a_draft_of_each_operator_agrees_with_onnx(tmp_path, domain, name):
    spec = load(tmp_path, filled_in(name, domain))
    assert compare.differences(spec) == []
    cpp.check_names(spec)
    assert len(VersionTable(spec).versions) == len(standard.operators()[domain, name])


def test_a_whole_draft():
    assert draft.draft("", "Hardmax") == (
        "op: Hardmax\n"
        "summary: TODO\n"
        "since: 1\n"
        "inputs: {input: T}\n"
        "outputs: {output: T}\n"
        "attributes:\n"
        "  axis: {type: axis, of: input, default: 1}\n"
        "types: {T: floats}\n"
        "relation: TODO\n"
        "history:\n"
        "  11:\n"
        "    note: TODO\n"
        "  13:\n"
        "    note: TODO\n"
        "    change: {axis: {default: -1}}\n"
        "    widen: {T: bfloat16}\n"
        "kernels: TODO\n"
    )


@pytest.mark.parametrize(
    ("name", "delta"),
    [
        ("Pad", "rename: {paddings: pads}"),
        ("Tile", "rename: {tiles: repeats}"),
        ("TopK", "attribute_to_input:\n      k: {type: int64, as: K}"),
        ("Resize", "roi: {type: T2, at: 1}"),
        ("Split", "remove: inputs.split"),
        ("Cast", "change: {output: {type_from: to}, to: element_type}"),
        ("Loop", "19: {widen: {V: [float8, sequence(float8), optional(float8)]}}"),
        ("Scatter", "deprecate: true"),
        ("GroupNormalization", "deprecate: false"),
    ],
)
def test_a_draft_finds_the_delta(name, delta):
    assert delta in draft.draft("", name)


def test_a_draft_does_not_load_until_it_is_filled_in(tmp_path):
    with pytest.raises(SpecError, match=r"op\.yaml:2: this TODO"):
        load(tmp_path, draft.draft("", "Relu"))


# The operator, a piece of its draft, what replaces that, and the difference to be found.
MUTATIONS = [
    ("Hardmax", "op: Hardmax", "op: Hardmin", ":1: ONNX has no operator Hardmin"),
    ("Hardmax", "  11:", "  12:", ":1: ONNX also has Hardmax-11"),
    ("Hardmax", "  11:", "  12:", ":11: Hardmax-12: ONNX has no version 12"),
    ("Hardmax", "{output: T}", "{y: T}", "outputs are (y) here, but (output) in ONNX"),
    ("Hardmax", "default: -1", "default: -2", ":15: Hardmax-13: the default of `axis` is -2 here"),
    ("Hardmax", ", default: 1}", "}", "the default of `axis` is absent here, but 1 in ONNX"),
    ("Hardmax", "{T: floats}", "{T: [floats, int8]}", "not let the input `input` be int8"),
    ("Hardmax", "{T: floats}", "{T: float32}", "lets the output `output` be float16, float64"),
    ("Hardmax", "    widen: {T: bfloat16}\n", "", "Hardmax-13: ONNX also lets the input"),
    ("Hardmax", "  11:\n", "  11:\n    deprecate: true\n", "deprecated here, but in use in ONNX"),
    ("Scatter", "deprecate: true", "deprecate: false", "in use here, but deprecated in ONNX"),
    ("Add", "{A: T, B: T}", "{B: T, A: T}", "inputs are (B, A) here, but (A, B) in ONNX"),
    ("Add", "B: T}", "B: {type: T, optional: true}}", "`B` is optional here, but required"),
    ("Add", "consumed_inputs: ints", "consumed_inputs: floats", "is floats here, but ints"),
    ("Add", "default: false", "default: true", "`broadcast` is 1 here, but 0 in ONNX"),
    ("Add", "    remove: consumed_inputs\n", "", "ONNX has no attribute `consumed_inputs`"),
    ("Celu", "  alpha:", "  beta:", "ONNX also has the attribute `alpha`"),
    ("Celu", "default: 1.0", "default: 1.000001", "is 1.000001 here, but 1.0 in ONNX"),
    ("LRN", "int, required: true", "int", "`size` is optional here, but required in ONNX"),
    ("Gelu", "default: none", "default: tanh", "is 'tanh' here, but 'none' in ONNX"),
    ("HannWindow", "default: float32", "default: float64", "is 11 here, but 1 in ONNX"),
    ("MeanVarianceNormalization", "[0, 2, 3]", "[0, 2]", "[0, 2] here, but [0, 2, 3]"),
    ("Loop", "at_least: 0", "at_least: 2", "variadic (2 or more, of mixed types) here"),
    ("If", ", mixed: true", "", "variadic (1 or more, of one type) here"),
    ("Loop", "sequence(int4)", "optional(sequence(int4))", "be optional(sequence(int4))"),
    ("CastLike", "{output: T2}", "{output: T1}", "(input, output) here, but (target_type, output)"),
]


@pytest.mark.parametrize(("name", "old", "new", "difference"), MUTATIONS)
def test_the_comparison_finds_a_mutation(tmp_path, name, old, new, difference):
    text = filled_in(name)
    assert old in text
    assert difference in "\n".join(compare.differences(load(tmp_path, text.replace(old, new, 1))))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Gelu", "type: string", "type: enum, values: [none, tanh]"),
        ("Split", "of: input}", "of: input, default: 0}"),
        ("Selu", "1.6732632", "1.67326319217681884765625"),
        ("Gelu", "T", "Element"),
        ("Celu", "op: Celu", "op: Zelu\ndomain: tenon"),
    ],
)
def test_a_spec_may_say_more_than_onnx(tmp_path, name, old, new):
    text = filled_in(name)
    assert old in text
    assert compare.differences(load(tmp_path, text.replace(old, new))) == []


def run(monkeypatch, tool, *arguments):
    monkeypatch.setattr(sys, "argv", ["tool", *map(str, arguments)])
    with pytest.raises(SystemExit) as exit_info:
        tool.main()
    return exit_info.value.code


def test_compare_reports_on_every_file(tmp_path, monkeypatch, capsys):
    good, wrong, absent = (tmp_path / f"{name}.yaml" for name in ("good", "wrong", "absent"))
    good.write_text(filled_in("Celu"))
    wrong.write_text(filled_in("Celu").replace("1.0", "2.0"))
    assert run(monkeypatch, compare, good) == 0
    assert run(monkeypatch, compare, absent, wrong, good) == 1
    assert capsys.readouterr().out.splitlines() == [
        f"{absent}:1: cannot read it: No such file or directory",
        f"{wrong}:7: Celu-12: the default of `alpha` is 2.0 here, but 1.0 in ONNX",
    ]


def test_draft_suggests_a_name(monkeypatch, capsys):
    assert run(monkeypatch, draft, "Cumsum") == 2
    assert "did you mean CumSum?" in capsys.readouterr().err
