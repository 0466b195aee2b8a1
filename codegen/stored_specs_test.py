"""A user's spec means what it did when it was written, whatever types ONNX has gained since."""

import pytest

from codegen import loader

SPEC = """\
op: Keep
domain: {domain}
summary: Passes its input on.
since: {since}
inputs: {{x: T}}
outputs: {{y: T}}
types: {{T: {types}}}
relation: same_as(x)
kernels: {{cpu: {{by: T, narrow_floats: true, only: all_tensors}}}}
"""

FLOATS = "float16 float32 float64 bfloat16"
FLOAT8 = "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz"
SIGNED, UNSIGNED = "int8 int16 int32 int64", "uint8 uint16 uint32 uint64"
# What docs/spec-format.md has promised. No line here may change.
SETS = {
    "floats": FLOATS,
    "signed": SIGNED,
    "unsigned": UNSIGNED,
    "integers": f"{SIGNED} {UNSIGNED}",
    "wide_integers": "int32 int64 uint32 uint64",
    "narrow_integers": "int8 int16 uint8 uint16",
    "numbers": f"{FLOATS} {SIGNED} {UNSIGNED}",
    "float8": FLOAT8,
    "complex": "complex64 complex128",
    "all_tensors": f"{FLOATS} {SIGNED} {UNSIGNED} {FLOAT8} complex64 complex128 bool string "
    "int4 uint4 float4e2m1 float8e8m0 int2 uint2",
}
PLACES = [
    ("com.example", 1),
    ("com.example", 40),
    ("ai.onnx", 27),
    ("ai.onnx", 28),
    ("ai.onnx", 99),
]


def load(folder, domain, since, types):
    (folder / "keep.yaml").write_text(SPEC.format(domain=domain, since=since, types=types))
    return loader.load(folder / "keep.yaml")


def elements(spec):
    return {each.element for each in spec.newest.types["T"]}


@pytest.mark.parametrize(("domain", "since"), PLACES)
@pytest.mark.parametrize("name", SETS)
def test_a_set_keeps_its_members(tmp_path, name, domain, since):
    spec = load(tmp_path, domain, since, name)
    assert elements(spec) == set(spec.kernels[0].types) == set(SETS[name].split())


@pytest.mark.parametrize(
    ("domain", "since", "has_them"),
    [("com.example", 1, True), ("ai.onnx", 27, False), ("ai.onnx", 28, True)],
)
def test_the_six_bit_floats_must_be_asked_for(tmp_path, domain, since, has_them):
    added = elements(load(tmp_path, domain, since, "[all_tensors, float6]")) - set(
        SETS["all_tensors"].split()
    )
    assert added == ({"float6e2m3", "float6e3m2"} if has_them else set())
