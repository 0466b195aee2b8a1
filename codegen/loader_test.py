"""Specs resolve as docs/spec-format.md says, and each mistake is reported with its line."""

import re
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegen import generate, loader
from codegen.describe import describe
from codegen.source import SpecError
from codegen.value_types import spell

SPEC = """\
op: Blend
summary: Mixes two tensors, à la carte.
since: 1
inputs:
  x: T
  y: {type: T, optional: true}
outputs: {z: T, rest: {type: T, optional: true}}
attributes:
  axis: {type: axis, of: x, default: 1}
  mode: {type: enum, values: [fast, exact], default: fast}
  count: {type: int, min: 0, default: 2}
  sizes: ints
types: {T: floats}
relation: same_as(x)
kernels: {cpu: T}
"""


def with_entry(entry, opset=13):
    """The entry is on line 17."""
    return f"{SPEC}history:\n  {opset}: {entry}\n"


def edited(old, new):
    assert old in SPEC
    return SPEC.replace(old, new, 1)


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "blend.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return loader.load(path)

    return load


def names(members):
    return " ".join(each.name for each in members)


# An entry, its History lines, and something that holds of the version which it makes.
DELTAS = [
    ("{note: Rounds down.}", ["Rounds down."], lambda v: v.migration.input_sources == (0, 1)),
    (
        "{note: Rounds down., upgrade: Round}",
        ["Rounds down."],
        lambda v: v.migration.upgrade == "Round",
    ),
    (
        "{add: {inputs: {w: {type: U, at: 1}}, types: {U: [int8, bool]}}}",
        ["Adds the input `w`.", "Adds the type `U`: int8, bool."],
        lambda v: names(v.inputs) == "x w y" and v.migration.input_sources == (0, None, 1),
    ),
    (
        "{add: {outputs: {n: int64}, attributes: {gain: float}}}",
        ["Adds the output `n`.", "Adds the attribute `gain`."],
        lambda v: names(v.outputs) == "z rest n" and v.attributes[-1].may_be_absent,
    ),
    (
        "{remove: [y, rest, sizes]}",
        ["Removes the input `y`.", "Removes the output `rest`.", "Removes the attribute `sizes`."],
        lambda v: names(v.inputs + v.outputs + v.attributes) == "x z axis mode count",
    ),
    (
        "{rename: {inputs.y: other, count: times}}",
        ["Renames the input `y` to `other`.", "Renames the attribute `count` to `times`."],
        lambda v: (
            names(v.inputs) == "x other" and v.migration.renamed_attributes == {"count": "times"}
        ),
    ),
    (
        "{attribute_to_input: {sizes: {type: int64, as: shape, at: 1}}}",
        ["The attribute `sizes` becomes the input `shape`."],
        lambda v: names(v.inputs) == "x shape y" and v.migration.input_sources == (0, "sizes", 1),
    ),
    (
        "{change: {axis: {default: -1, past_end: true}}}",
        ["The default of `axis` is now -1.", "`axis` is now allowed to equal the rank."],
        lambda v: (v.attributes[0].default, v.attributes[0].of) == (-1, "x"),
    ),
    (
        "{change: {count: {default: null, required: true}}}",
        ["`count` no longer has a `default`.", "`count` is now required."],
        lambda v: v.attributes[2].required and v.attributes[2].default is None,
    ),
    (
        "{change: {mode: {values: [fast, exact, wrap]}}}",
        ["`mode` is now one of fast, exact, wrap."],
        lambda v: v.attributes[1].values == ("fast", "exact", "wrap"),
    ),
    (
        "{change: {y: {optional: false, variadic: true, at_least: 2, mixed: true}}}",
        [
            "`y` is no longer optional.",
            "`y` is now variadic.",
            "`y` now takes 2 or more.",
            "`y` is now of mixed types.",
        ],
        lambda v: v.inputs[1].at_least == 2 and v.inputs[1].mixed,
    ),
    (
        "{widen: {T: floats}}",
        ["`T` also allows bfloat16."],
        lambda v: spell(v.types["T"]) == "float16, float32, float64, bfloat16",
    ),
    (
        "{narrow: {T: float16}}",
        ["`T` no longer allows float16."],
        lambda v: spell(v.types["T"]) == "float32, float64",
    ),
    ("{deprecate: true}", ["Deprecated."], lambda v: v.deprecated),
    (
        "{change: {times: {min: 1}}, rename: {count: times}}",
        ["Renames the attribute `count` to `times`.", "The min of `times` is now 1."],
        lambda v: v.attributes[2].min == 1,
    ),
]


@pytest.mark.parametrize(("entry", "lines", "holds"), DELTAS, ids=[each[0] for each in DELTAS])
def test_a_delta_makes_a_version_and_leaves_the_old_one(load, entry, lines, holds):
    old, new = load(with_entry(entry)).versions
    assert list(new.changes) == lines
    assert holds(new)
    assert old == load(SPEC).newest


@pytest.mark.parametrize(
    ("opset", "written", "meant"),
    [
        (12, "floats", "float16, float32, float64"),
        (13, "[floats, not float64]", "float16, float32, bfloat16"),
        (1, "[not int8, signed]", "int8, int16, int32, int64"),
        (1, "optional(sequence(complex))", "optional(sequence(complex64, complex128))"),
        (1, "sequence(map(string to float32))", "sequence(map(string to float32))"),
        ("1\ndomain: tenon", "[floats, not float16]", "float32, float64, bfloat16"),
    ],
)
def test_type_lists(load, opset, written, meant):
    text = edited("T: floats", f"T: {written}").replace("since: 1", f"since: {opset}")
    assert spell(load(text).newest.types["T"]) == meant


@pytest.mark.parametrize(
    ("kernels", "types"),
    [
        ("T", ("float32", "float64")),
        ("{by: T, narrow_floats: true}", ("float16", "float32", "float64")),
        ("untyped", ()),
    ],
)
def test_kernels_serve_the_types_of_old_versions_too(load, kernels, types):
    text = with_entry("{narrow: {T: float64}}").replace("cpu: T", f"cpu: {kernels}")
    assert load(text).kernels[0].types == types


def test_names_that_yaml_would_read_as_booleans_stay_names(load):
    assert names(load(edited("  y:", "  on: T\n  N:")).newest.inputs) == "x on N"


@pytest.mark.parametrize(
    "saved",
    [
        SPEC.replace("\n", "\r\n").encode(),
        SPEC.encode("utf-8-sig"),
        SPEC.replace("\n", "\r\n").encode("utf-16"),
        SPEC.rstrip().encode(),
    ],
    ids=["crlf", "byte-order mark", "utf-16", "no last newline"],
)
def test_how_an_editor_saves_it_does_not_matter(load, saved):
    assert load(saved) == load(SPEC)


MISTAKES = [
    # The file.
    ("", 1, "the spec is empty"),
    ("- op\n", 1, "expected a mapping, found a list"),
    (edited("  x: T", "\tx: T"), 5, "not valid YAML"),
    (edited("{T: floats}", "{T: floats"), 14, "while parsing a flow mapping from line 13"),
    (SPEC.encode("latin-1"), 2, "not UTF-8 text"),
    (edited("Blend", r'"\UFFFFFFFF"'), 1, "an escape names no character"),
    (edited("{T: floats}", "&a {T: *a}"), 13, "an alias refers to what holds it"),
    ("op: " + "[" * 2000, 1, "nests too deeply"),
    # Traits and groups.
    (SPEC + "work: 2 * size(w)\n", 16, "unknown single tensor `w`"),
    (SPEC + "work: size(x) ** 2\n", 16, "a formula cannot hold `size(x) ** 2`"),
    (SPEC + "work: 2 * (\n", 16, "is not a formula"),
    (SPEC + "work: size(x) * sizes\n", 16, "always a number `sizes`"),
    (SPEC + "work: quadratc\n", 16, "start it with a capital, or write `quadratic`"),
    (SPEC + "permutation: independant\n", 16, "or write `independent`"),
    (SPEC + "permutation: along(count)\n", 16, "unknown axis of `x` `count`"),
    (SPEC + "permutation: reduction\n", 16, "a reduction has a second input `axes`"),
    (SPEC + "commutative: true\n", 16, "two inputs of one type"),
    (SPEC + "activation: Blended\n", 16, "at most two attributes"),
    (SPEC + "groups: windows\n", 16, "did you mean `window`?"),
    (edited("sizes", "pads") + "groups: window\n", 16, "the group `window` repeats a name"),
    (edited("{z: T,", "{z: {type: T, refused: true},"), 7, "only an optional output"),
    # The top level.
    (edited("summary", "sumary"), 2, "unknown key `sumary`; did you mean `summary`?"),
    (SPEC + "since: 2\n", 16, "`since` is repeated; it is first on line 3"),
    (edited("since: 1\n", ""), 1, "`since` is missing"),
    (edited("since: 1", "since: one"), 3, "expected an integer, found `one`"),
    (edited("since: 1", "since: 0"), 3, "opsets start at 1"),
    (edited("Blend", "Blend It"), 1, "`Blend It` is not a name"),
    (SPEC + "random: yes\n", 16, "expected true or false, found `yes`"),
    # Operands.
    (edited("x: T", "x: U"), 5, "unknown type `U`"),
    (edited("x: T", "x:"), 5, "expected a mapping, found nothing"),
    (edited("x: T", "x: {type: T, variadic: true}"), 5, "`x` is variadic, so it must be last"),
    (edited("x: T", "x: {type: T, mixed: true}"), 5, "`mixed` is only for a variadic operand"),
    (edited("x: T", "x: {type: T, rank: 3..1}"), 5, "`3..1` is not a rank"),
    (edited("x: T", "x: {type: T, use: reuse}"), 5, "did you mean `reusable`?"),
    (edited("optional: true", "optional: true, variadic: true"), 6, "cannot be optional"),
    (edited("optional: true", "variadic: true, rank: 1"), 6, "`rank` is not for a variadic"),
    (edited("optional: true", "variadic: true, use: cache"), 6, "only `use` of a variadic"),
    (edited("optional: true", "variadic: true, at_least: -1"), 6, "from 0 to 255"),
    (edited("z: T", "z: {type: T, type_from: count}"), 7, "unknown element_type attribute"),
    (edited("{z: T, rest: {type: T, optional: true}}", "{}"), 3, "needs an output"),
    (edited("z: T", "z: U").replace("floats}", "floats, U: signed}"), 7, "nothing gives `z`"),
    # Attributes.
    (edited("sizes: ints", "sizes: list"), 12, "unknown attribute type `list`"),
    (edited("sizes: ints", "sizes: {type: tensor, default: 1}"), 12, "unknown key `default`"),
    (edited("sizes: ints", "sizes: {type: float, default: 1e39}"), 12, "that float32 can hold"),
    (edited("sizes: ints", "sizes: {type: float, default: nan}"), 12, "that float32 can hold"),
    (edited("of: x, ", ""), 9, "`of` is missing"),
    (edited("of: x", "of: y"), 9, "unknown required input `y`"),
    (edited("default: fast", "default: quick"), 10, "unknown value `quick`"),
    (edited("[fast, exact]", "[fast, fast]"), 10, "each given once"),
    (edited("min: 0", "min: 3"), 11, "the default 2 is outside the attribute's range"),
    (edited("min: 0", "min: 3, max: 1"), 11, "`min` is above `max`"),
    (edited("min: 0", "required: true"), 11, "a required attribute cannot have a default"),
    (edited("default: 2", f"default: {2**63}"), 11, "does not fit in 64 bits"),
    # Types.
    (edited("floats", "float"), 13, "unknown type `float`; did you mean `floats`?"),
    (edited("floats", "float8"), 13, "names no type that opset 1 has"),
    (edited("floats", "sequence(sequence(bool))"), 13, "nests containers"),
    (edited("floats}", "floats, int8: bool}"), 13, "already a type named `int8`"),
    (edited("floats}", "floats, U: bool}"), 3, "no input or output has the type `U`"),
    # Relations and kernels.
    (edited("same_as(x)", "same(x)"), 14, "did you mean `same_as`?"),
    (edited("same_as(x)", "same_as(x, x)"), 14, "cannot take 2 arguments"),
    (edited("same_as(x)", "same_as(y)"), 14, "unknown required input `y`"),
    (edited("same_as(x)", "broadcast(x)\nany_rank: true"), 15, "needs the ranks"),
    (edited("{cpu: T}", "{cpu: U}"), 15, "unknown type variable `U`"),
    (edited("{cpu: T}", "{}"), 15, "needs a backend"),
    (edited("{cpu: T}", "view"), 15, "a view needs an input and exactly one output"),
    (edited("kernels: {cpu: T}\n", ""), 1, "either `kernels` or `expand`"),
    (SPEC + "expand: Expand\n", 1, "either `kernels` or `expand`"),
    # History.
    (with_entry("{note: Again.}", opset=1), 17, "opset 1 must come after opset 1"),
    (with_entry("{note: Later.}", opset="next"), 17, "expected an integer, found `next`"),
    (with_entry("{}"), 17, "the entry is empty"),
    (with_entry("{widens: {T: int8}}"), 17, "did you mean `widen`?"),
    (with_entry("{upgrade: Round}"), 17, "needs a `note`"),
    (with_entry("{widen: {T: float32}}"), 17, "leaves `T` as it was"),
    (with_entry("{widen: {U: int8}}"), 17, "unknown type variable `U`"),
    (with_entry("{narrow: {T: floats}}"), 17, "leaves `T` with no type"),
    (with_entry("{remove: size}"), 17, "did you mean `sizes`?"),
    (with_entry("{remove: z}"), 17, "this would move `rest`"),
    (with_entry("{remove: y}").replace("rest", "y"), 17, "write inputs.y or outputs.y"),
    (with_entry("{remove: T}").replace("sizes", "T"), 17, "write types.T or attributes.T"),
    (with_entry("{rename: {y: x}}"), 17, "already an input named `x`"),
    (with_entry("{rename: {y: 2y}}"), 17, "`2y` is not a name"),
    (with_entry("{add: {attributes: {mode: int}}}"), 17, "already an attribute named `mode`"),
    (with_entry("{add: {inputs: {w: {type: T, at: 3}}}}"), 17, "cannot go at position 3"),
    (with_entry("{add: {outputs: {w: {type: T, at: 0}}}}"), 17, "cannot go at position 0"),
    (with_entry("{attribute_to_input: {mode: string}}"), 17, "type enum cannot become an input"),
    (with_entry("{change: {count: {default: -1}}}"), 17, "outside the attribute's range"),
    (with_entry("{change: {count: {defualt: null}}}"), 17, "has no `defualt` to clear"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_has_a_file_a_line_and_a_cause(load, text, line, cause):
    with pytest.raises(SpecError, match=rf"blend\.yaml:{line}: .*{re.escape(cause)}"):
        load(text)


def run_generator(folder, text, backends):
    """The generator's complaint, if it has one."""
    spec = folder / "blend.yaml"
    spec.write_text(text, encoding="utf-8")
    arguments = ["generate", "op", str(spec), "--header=blend_op.h"]
    arguments += ["--output-prefix", str(folder / "blend")]
    for backend in backends:
        arguments += ["--kernels", backend, f"blend_{backend}.cc"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", arguments)
        try:
            generate.main()
        except SystemExit as error:
            return error.code.removeprefix(str(spec))
    return None


@pytest.mark.parametrize(
    ("text", "backends", "complaint"),
    [
        (SPEC, [], ":1: Blend declares cpu kernels, but `srcs` has no blend_cpu.cc"),
        (SPEC, ["cpu", "toy"], ":1: `kernels` does not list toy, for blend_toy.cc"),
        (edited("  y:", "  X:"), ["cpu"], ":6: `X` is too like `x`"),
        (edited("exact", "FAST"), ["cpu"], ":10: the values of `mode` are too alike"),
    ],
)
def test_the_generator_refuses(tmp_path, text, backends, complaint):
    assert run_generator(tmp_path, text, backends) == complaint


def test_the_page_and_the_docs_have_the_history(tmp_path, load):
    text = with_entry("{widen: {T: bfloat16}}")
    assert run_generator(tmp_path, text, ["cpu"]) is None
    assert "`T` also allows bfloat16." in (tmp_path / "blend.md").read_text(encoding="utf-8")
    changes = [version["changes"] for version in describe(load(text))["versions"]]
    assert changes == [["First version."], ["`T` also allows bfloat16."]]


def _tokens(text):
    return re.findall(r"[\w.-]+|\s+|.", text)


SEEDS = [_tokens(with_entry(entry)) for entry, _, _ in DELTAS]
SEEDS += [
    _tokens(
        SPEC + "groups: [window]\nwork: count * size(y) / dim(x, -1)\npermutation: along(axis)\n"
    )
]
WORDS = sorted({token for seed in SEEDS for token in seed} | {"[]", "{}", "''", "view", "graph"})


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(SEEDS), st.data())
def test_a_mutated_spec_generates_or_is_refused_at_a_line(seed, data):
    tokens = list(seed)
    words = [position for position, token in enumerate(tokens) if token[0].isalnum()]
    for position in data.draw(st.lists(st.sampled_from(words), min_size=1, max_size=3)):
        tokens[position] = data.draw(st.sampled_from(WORDS) | st.text(max_size=3))
    with tempfile.TemporaryDirectory() as folder:
        complaint = run_generator(Path(folder), "".join(tokens), ["cpu"])
    assert complaint is None or re.match(r":\d+: \S", complaint)
