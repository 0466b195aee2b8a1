"""The `tenon` command, as a user runs it. NumPy and ONNX write and read its files."""

import io
import json
import os
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

TENON = Path("tools/cli/tenon").absolute()
ELEMENT_TYPES = [number for number in TensorProto.DataType.values() if number]
FLOATS = helper.make_tensor_type_proto(TensorProto.FLOAT, None)
FLOAT_LIST = helper.make_sequence_type_proto(FLOATS)

ADD = """
    add (float[n, 2] x, float[n, 2] z, float[2] bias) => (float[n, 2] y) <float[2] bias = {10, 20}>
    { inner = Add(x, z) y = Add(inner, bias) }
"""
X = np.float32([[1, 2], [4, 3]])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_model(ADD)
    np.save("x.npy", X)


def tenon(line, status=0):
    done = subprocess.run([TENON, *line.split()], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def error_of(line, status=1):
    done = tenon(line, status)
    assert done.stderr.startswith("error: ")
    assert not done.stdout
    return done.stderr


def save_model(graph, opset=21):
    header = f'<ir_version: 10, opset_import: ["": {opset}]>'
    onnx.save(onnx.parser.parse_model(header + graph), "model.onnx")


def save_echo(value_type, names=("x",)):
    """A model whose outputs are its inputs."""
    infos = [helper.make_value_info(name, value_type) for name in names]
    graph = helper.make_graph([], "echo", infos, infos)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 25)]), "model.onnx")


def type_of(array):
    element = TensorProto.STRING
    if array.dtype.kind not in "SU":
        element = helper.np_dtype_to_tensor_dtype(np.dtype(array.dtype.type))
    return helper.make_tensor_type_proto(element, None)


def npy_bytes(array, save=np.save):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


def save_data(**messages):
    data_set = Path(f"test_data_set_{len(list(Path().glob('test_data_set_*')))}")
    data_set.mkdir()
    for name, message in messages.items():
        proto = numpy_helper.from_array(message) if isinstance(message, np.ndarray) else message
        (data_set / f"{name}.pb").write_bytes(proto.SerializeToString())


def test_printed_strings_cannot_steer_a_terminal():
    save_echo(helper.make_tensor_type_proto(TensorProto.STRING, [1]))
    np.save("x.npy", np.array(['é"\x1b\x9b\u202e']))
    assert r'"é\"\x1b\x9b\u202e"' in tenon("run model.onnx --input x=x.npy").stdout


def test_compile_takes_a_dimension_of_an_input_that_it_freezes():
    graph = "g (float[2] x, float[m] w) => (float[2] y) <float[1] w = {3}> { y = Add(x, w) }"
    header = '<ir_version: 10, opset_import: ["": 21]>'
    onnx.save(onnx.parser.parse_model(header + graph), "model.onnx")
    tenon("compile model.onnx --dim m=1 --out .")
    assert " w;" not in Path("model.h").read_text()


LOOP_OF_PRODUCTS = """<ir_version: 10, opset_import: ["": 21]>
    g (float[3, 5] x, float[5, 5] w) => (float[3, 5] y) {
        trips = Constant<value_int = 4>()
        y = Loop(trips, , x) <body = body (int64 i, bool c, float[3,5] a) => (bool c, b) {
            b = MatMul(a, w)
        }>
    }"""


def test_profile_counts_calls_and_arithmetic_inside_bodies():
    onnx.save(onnx.parser.parse_model(LOOP_OF_PRODUCTS), "model.onnx")
    report = json.loads(tenon("profile model.onnx --runs 3 --json --trace trace.json").stdout)
    costs = {each["op"]: (each["calls"], each.get("operations")) for each in report["operators"]}
    assert costs == {"Loop": (1, None), "tenon.PermutedMatMul": (4, 4 * 2 * 3 * 5 * 5)}
    assert sum(each["share"] for each in report["nodes"]) <= 1

    *products, loop = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert [each["name"] for each in products] == ["tenon.PermutedMatMul"] * 4
    assert all(loop["ts"] <= each["ts"] <= loop["ts"] + loop["dur"] for each in products)
    assert "float32[3,5], float32[5,5] -> float32[3,5]" in tenon("profile model.onnx").stdout


def test_profile_counts_a_transposed_convolution():
    save_model("g (float[1,2,3,3] x, float[2,5,2,2] w) => (y) { y = ConvTranspose(x, w) }")
    report = json.loads(tenon("profile model.onnx --runs 1 --json").stdout)
    assert sum(each.get("operations", 0) for each in report["operators"]) == 2 * 18 * 20


def test_profile_counts_attention():
    graph = (
        "g (float[1,2,3,4] q, float[1,2,5,4] k, float[1,2,5,6] v) => (y) { y = Attention(q, k, v) }"
    )
    model = onnx.parser.parse_model('<ir_version: 10, opset_import: ["": 23]>' + graph)
    onnx.save(model, "model.onnx")
    (cost,) = json.loads(tenon("profile model.onnx --runs 1 --json").stdout)["operators"]
    assert cost["operations"] == 2 * (2 * 3 * 5) * (4 + 6)
    assert cost["gflops"] > 0


def test_run_summarises():
    assert tenon("run model.onnx --input x=x.npy z=x.npy --output inner").stdout == (
        "y: float32[2,2]  min 12  max 26  mean 20\n  12 24 18 26\n"
        "inner: float32[2,2]  min 2  max 8  mean 5\n  2 4 8 6\n"
    )


def test_run_fills_and_reads_a_weight_cache():
    line = "run model.onnx --input x=x.npy z=x.npy"
    expected = tenon(line).stdout
    assert [tenon(f"{line} --weight-cache cache").stdout for _ in range(2)] == [expected] * 2
    assert len(list(Path("cache").glob("*.weights"))) == 1
    assert "weight cache: cannot create x.npy" in error_of(f"{line} --weight-cache x.npy")


def test_run_lists_the_largest_entries():
    line = "run --input x=x.npy model.onnx --input z=x.npy --top 2"
    assert tenon(line).stdout.endswith("  [1,1]  26\n  [0,1]  24\n")
    (y,) = json.loads(tenon(line + " --json").stdout)["outputs"]
    assert (y["name"], y["type"], y["shape"]) == ("y", "float32", [2, 2])
    assert y["top"] == [{"index": [1, 1], "value": 26}, {"index": [0, 1], "value": 24}]


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.float32([np.nan, -np.inf, 1]), {"min": "-inf", "max": 1, "nans": 1}),
        (np.uint64([2**64 - 2, 2**64 - 1]), {"min": 2**64 - 2, "max": 2**64 - 1}),
        (np.zeros((0, 3), np.int8), {"first": [], "shape": [0, 3]}),
    ],
)
def test_summary_is_exact(array, expected):
    save_echo(type_of(array))
    np.save("x.npy", array)
    (x,) = json.loads(tenon("run model.onnx --input x=x.npy --top 9 --json").stdout)["outputs"]
    assert expected.items() <= x.items()


@pytest.mark.parametrize(
    ("options", "rows"), [("", 1), ("--dim n=3", 3), ("--input x=x.npy --no-optimize", 2)]
)
def test_random_inputs_agree_on_dimensions(options, rows):
    assert f"y: float32[{rows},2]" in tenon(f"run model.onnx --random {options}").stdout


@pytest.mark.parametrize("element", ELEMENT_TYPES, ids=TensorProto.DataType.Name)
def test_every_type_is_made_up_saved_and_read_back(element):
    save_echo(helper.make_tensor_type_proto(element, [2, 3]))
    made_up = tenon("run model.onnx --random --output-dir .").stdout
    assert np.load("x.npy").shape == (2, 3)
    assert tenon("run model.onnx --input x=x.npy --output-dir .").stdout == made_up


CUBE = np.arange(24).reshape(2, 3, 4)


@pytest.mark.parametrize(
    ("array", "version"),
    [
        (CUBE, (2, 0)),
        (CUBE % 2 == 0, (3, 0)),
        (np.asfortranarray(CUBE, ">f2"), None),
        ((CUBE + 1j).astype(">c8"), None),
        (np.array(1.5), None),
        (np.array([["", "é"], ["€𝄞", "abc"]], ">U4", order="F"), None),
        (np.array([b"\xff", b"a\0b"]), None),
        (np.array([-2, 0.5], ml_dtypes.bfloat16), None),
        (np.array([-2, 0.5], ml_dtypes.float8_e5m2), None),
        (np.array([-7.5, 0.125], ml_dtypes.float6_e2m3fn), None),
        (np.array([-8, 7], ml_dtypes.int4), None),
    ],
)
def test_npy_round_trip(array, version):
    save_echo(type_of(array))
    with Path("x.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    tenon("run model.onnx --input x=x.npy --output-dir out")
    assert np.load("out/x.npy").tolist() == array.tolist()


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not a .npy file"),
        (npy_bytes(X)[:40], "header is truncated"),
        (npy_bytes(X)[:-1], "it is truncated"),
        (npy_bytes(X).replace(b"(2, 2)", b"(2,-2)"), "negative extent"),
        (npy_bytes(X).replace(b"shape", b"shope"), 'no valid "shape"'),
        (npy_bytes(X, np.savez), ".npz archive"),
        (npy_bytes(X.astype(object)), "pickled Python objects"),
        (npy_bytes(np.zeros(1, "f4,f4")), "structured"),
        (npy_bytes(X.astype("M8[s]")), "no type for"),
        (npy_bytes(np.float32([0.1])), "bfloat16 cannot hold 0.1 exactly"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_npy(contents, message):
    save_echo(helper.make_tensor_type_proto(TensorProto.BFLOAT16, None))
    Path("x.npy").write_bytes(contents)
    error = error_of("run model.onnx --input x=x.npy")
    assert error.startswith('error: input "x": x.npy: ')
    assert message in error


def test_outputs_stay_apart_and_inside_their_folder():
    names = ["a.b", "../a", "/a", "%2Fa", "..", "x" * 300, "x" * 301]
    save_echo(helper.make_tensor_type_proto(TensorProto.FLOAT, [1]), names)
    tenon("run model.onnx --random --output-dir out/deep")
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    assert [path.parent for path in files] == [Path("out/deep")] * len(names)
    assert Path("out/deep/a.b.npy") in files


def test_leading_zeros_do_not_make_a_number_octal():
    save_echo(helper.make_tensor_type_proto(TensorProto.FLOAT, ["n"]))
    line = "run model.onnx --random --dim n=020 --top 09 --json"
    (output,) = json.loads(tenon(line).stdout)["outputs"]
    assert (output["shape"], len(output["top"])) == ([20], 9)


def test_a_sequence_is_saved_item_by_item():
    save_echo(FLOAT_LIST)
    Path("x.pb").write_bytes(numpy_helper.from_list([X, X[0]]).SerializeToString())
    tenon("run model.onnx --input x=x.pb --output-dir .")
    assert np.load("x@1.npy").tolist() == [1, 2]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 2, "a command is required"),
        ("walk", 2, "walk"),
        ("run", 2, "MODEL is required"),
        ("run model.onnx --input x.npy", 2, 'expected NAME=FILE, got "x.npy"'),
        ("run model.onnx --dim n=many", 2, "expected NAME=N"),
        ("run model.onnx --threads -1", 2, "at least 0"),
        ("run model.onnx --device abacus", 2, "abacus"),
        ("bench model.onnx --runs 0", 2, "at least 1"),
        ("verify . --rtol nan", 2, "at least 0"),
        ("op", 2, "NAME, --list or --diff is required"),
        ("op --diff 1", 2, "--diff"),
        ("op --list --model model.onnx", 2, "--model requires --diff"),
        ("op Hadrmax", 1, "did you mean Hardmax?"),
        ("op Gelu --opset 19", 1, "Gelu first appears in opset 20"),
        ("run absent.onnx", 1, "absent.onnx: No such file"),
        ("run x.npy", 1, "x.npy is a NumPy array, not a model"),
        ("run model.onnx --input x=x.npy", 1, '"z"'),
        ("run model.onnx --input w=x.npy", 1, 'no input "w"; it takes "x", "z"'),
        ("run model.onnx --input x=x.npy --input x=x.npy --random", 1, '"x"'),
        ("run model.onnx --random --output nowhere", 1, "nowhere"),
        ("run model.onnx --random --output-dir x.npy", 1, "cannot create x.npy"),
    ],
)
def test_errors(line, status, message):
    assert message in error_of(line, status)


@pytest.mark.parametrize(
    "command", ["", "run", "verify", "bench", "inspect", "op", "compile", "profile", "compare"]
)
def test_help_has_examples(command):
    assert f"Examples:\n  tenon {command}" in tenon(f"{command} --help").stdout


def test_paths_under_bazel_run_are_the_users():
    runfiles = Path("tenon.runfiles/workspace")
    runfiles.mkdir(parents=True)
    environment = os.environ | {"BUILD_WORKING_DIRECTORY": str(Path.cwd())}
    command = [TENON, "run", "model.onnx", "--random"]
    subprocess.run(command, cwd=runfiles, env=environment, check=True)


def test_bench():
    report = json.loads(tenon("bench model.onnx --runs 3 --threads 1 --dim n=5 --json").stdout)
    assert (report["runs"], report["threads"], report["inputs"][0]["shape"]) == (3, 1, [5, 2])
    assert 0 < report["median_ms"] <= report["p90_ms"]
    assert report["peak_memory_bytes"] > 0


SPECIAL = np.float32([np.nan, np.inf, 1000])


@pytest.mark.parametrize(
    ("actual", "expected", "why"),
    [
        (SPECIAL, np.float32([np.nan, np.inf, 1000.9]), None),
        (SPECIAL, np.float32([np.nan, np.inf, 1001.1]), "at [2]: got 1000, expected 1001.1"),
        (SPECIAL, np.float32([np.nan, -np.inf, 1000]), "got inf, expected -inf"),
        (SPECIAL, np.float32([0, np.inf, np.nan]), "2 of 3 elements differ"),
        (SPECIAL, SPECIAL[None], "got float32[3], expected float32[1,3]"),
        (SPECIAL, SPECIAL.astype(float), "expected float64[3]"),
        (np.int64([2**60]), np.int64([2**60 + 1]), f"expected {2**60 + 1}"),
        (np.complex64([1 + 2j]), np.complex64([1 + 3j]), "1+3j"),
        (np.array(["a"], object), np.array(["b"], object), 'got "a", expected "b"'),
    ],
)
def test_verify_compares(actual, expected, why):
    save_echo(type_of(actual))
    save_data(input_0=actual, output_0=actual)
    save_data(input_0=actual, output_0=expected)
    line, total = tenon("verify .", 1 if why else 0).stdout.splitlines()
    if why:
        assert line.startswith(f'FAIL {Path.cwd().name}: test_data_set_1: output "x": ')
        assert why in line
        assert total == "0 passed, 1 failed"
    else:
        assert (line, total) == (f"PASS {Path.cwd().name}", "1 passed, 0 failed")


def test_verify_compares_containers():
    save_echo(helper.make_optional_type_proto(FLOAT_LIST))
    none, one, other = (numpy_helper.from_optional(value) for value in (None, [X], [-X]))
    save_data(input_0=none, output_0=none)
    save_data(input_0=one, output_0=one)
    tenon("verify .")
    save_data(input_0=one, output_0=other)
    assert "item 0: 4 of 4 elements differ" in tenon("verify .", 1).stdout


def test_verify_matches_inputs_by_name():
    named = numpy_helper.from_array
    save_data(
        input_0=named(X[0], "bias"),
        input_1=named(X, "x"),
        input_2=named(X, "z"),
        output_0=2 * X + X[0],
    )
    tenon("verify .")


@pytest.mark.parametrize(
    ("expected", "options", "stated", "status"),
    [(130, "", 1e-3, 0), (131, "", 1e-3, 1), (129, "--rtol 1e-3", 1e-3, 1), (129, "", 0, 1)],
)
def test_verify_allows_bfloat16_two_last_bits(expected, options, stated, status):
    actual, expected = np.array([[128], [expected]], ml_dtypes.bfloat16)
    save_echo(type_of(actual))
    save_data(input_0=actual, output_0=expected)
    Path("data.json").write_text(json.dumps({"rtol": stated}))
    tenon(f"verify . {options}", status)


def test_flags_outrank_data_json():
    save_echo(FLOATS)
    save_data(input_0=X, output_0=X + np.float32(0.5))
    Path("data.json").write_text('{"atol": 1}')
    tenon("verify .")
    tenon("verify . --atol 0.1", 1)


@pytest.mark.parametrize(
    ("files", "why"),
    [
        (None, "no test_data_set_N"),
        (["input_0"], "files for 0"),
        (["input_0", "output_0", "output_1"], "files for 2"),
        (["input_0", "output_1"], "output_0.pb is missing"),
        (["input_0", "input_1", "output_0"], "no input for input_1.pb"),
    ],
)
def test_an_incomplete_case_fails(files, why):
    save_echo(FLOATS)
    if files:
        save_data(**dict.fromkeys(files, X))
    report = json.loads(tenon("verify . absent --json", 1).stdout)
    assert (report["passed"], report["failed"]) == (0, 2)
    assert why in report["cases"][0]["why"]


def test_op_shows_the_version_of_an_opset():
    newest, old = tenon("op hardmax").stdout, tenon("op Hardmax --opset 12").stdout
    assert newest.startswith("Hardmax, since opset 13\n")
    assert old.startswith("Hardmax, since opset 11\n")
    assert "axis of input (default -1)" in newest
    assert "axis of input (default 1)" in old
    assert "opset 13" not in old


def versions_in(line):
    operators = json.loads(tenon(f"{line} --json").stdout)["operators"]
    return {op["name"]: [version["since"] for version in op["versions"]] for op in operators}


def test_op_lists_operators():
    assert "\ntenon.ReverseReshape " in tenon("op --list").stdout
    assert versions_in("op --list --opset 12")["Hardmax"] == [1, 11]


def test_op_diff():
    assert versions_in("op Hardmax --diff 1 13") == {"Hardmax": [11, 13]}
    assert versions_in("op --diff 13 11 Hardmax") == {"Hardmax": [13]}
    assert versions_in("op --diff 12 14 --model model.onnx") == {"Add": [13, 14]}
    assert {"Add", "Hardmax"} <= versions_in("op --diff 12 13").keys()
    assert tenon("op Hardmax --diff 13 14").stdout == "No change from opset 13 to 14.\n"


def test_inspect_infers_symbolic_shapes():
    save_model("""
        twice (float[n, 2] x) => (float[?, 2] y) <float[2] bias = {1, 2}>
        { both = Concat<axis = 0>(x, x) y = Add(both, bias) }
    """)
    text = tenon("inspect model.onnx").stdout
    assert "\nInputs\n  x: float32[n,2]\n" in text
    assert "\n  y: float32[2*n,2] = Add(both, float32[2])\n" in text
    report = json.loads(tenon("inspect model.onnx --dim n=3 --json").stdout)
    assert report["opsets"] == {"": 21}
    assert report["operators"] == {"Add": 1, "Concat": 1}
    assert report["nodes"][0]["outputs"] == [{"name": "both", "type": "float32", "shape": [6, 2]}]


@pytest.mark.parametrize(
    ("options", "ops"),
    [
        ("", ["Sqrt", "Add"]),
        ("--optimized", ["Add"]),
        ("--optimized --no-optimize", ["Sqrt", "Add"]),
    ],
)
def test_inspect_shows_either_graph(options, ops):
    save_model("g (float[2] x) => (float[2] y) <float[2] c = {1, 4}> { r = Sqrt(c) y = Add(x, r) }")
    report = json.loads(tenon(f"inspect model.onnx --json {options}").stdout)
    assert [node["op"] for node in report["nodes"]] == ops


def test_a_body_has_parameters_but_no_value_to_read():
    save_model("""
        g (bool c) => (float[2] y) {
            y = If(c) <then_branch = t () => (a) <float[2] w = {1, 2}> { a = Relu(w) },
                       else_branch = e () => (b) { b = Constant<value = float[2] {3, 4}>() }>
        }
    """)
    assert "\nparameters  4\n" in tenon("inspect model.onnx").stdout
    assert "inside a body" in tenon("run model.onnx --random --output a", status=1).stderr


def test_inspect_draws_bodies_and_what_they_capture():
    save_model("""
        g (bool c, float[2] x) => (float[2] y) {
            y = If(c) <then_branch = t () => (a) { a = Relu(x) },
                       else_branch = e () => (a) { a = Sqrt(x) }>
        }
    """)
    assert "\n      a: float32[2] = " in tenon("inspect model.onnx --dot g.dot").stdout
    drawing = Path("g.dot").read_text()
    assert drawing.count("subgraph cluster") == 2
    assert '\n1 [label="x" shape=oval]\n' in drawing
    assert drawing.count("\n1 -> ") == 2


@pytest.mark.parametrize("command", ["run", "bench", "inspect"])
def test_all_unsupported_operators_are_in_one_error(command):
    save_model("g (float[2] x) => (float[2] y) { a = Swirl(x) b = Gelu(a) y = Twirl(b) }", 19)
    done = tenon(f"{command} model.onnx", 1)
    assert done.stderr.count("error: ") == 1
    assert all(name in done.stderr for name in ("Swirl", "Twirl", "Gelu"))
    assert ("x: float32[2]" in done.stdout) == (command == "inspect")


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (np.int64([2]), 'node "pick" (Gather, opset 21): '),
        (np.int32([0]), 'input "i" expects int64[1], got int32[1]'),
        (np.int64([0, 1]), 'input "i" expects int64[1], got int64[2]'),
    ],
)
def test_bad_inputs(index, message):
    save_model("g (float[2, 2] x, int64[1] i) => (float[1, 2] y) { [pick] y = Gather(x, i) }")
    np.save("i.npy", index)
    assert message in error_of("run model.onnx --input x=x.npy i=i.npy")


def test_warnings_go_to_standard_error():
    save_model(ADD, opset=1000)
    done = tenon("run model.onnx --random --allow-newer-opsets")
    assert done.stderr.startswith("warning: the model has opset 1000")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_all_inputs_in_one_file(save):
    save("all.npz", x=X, z=10 * X, bias=np.float32([0, 100]))
    tenon("run model.onnx --inputs all.npz --output-dir out")
    assert np.load("out/y.npy").tolist() == [[11, 122], [44, 133]]
    tenon("run model.onnx --inputs all.npz --input z=x.npy --output-dir out")
    assert np.load("out/y.npy").tolist() == [[2, 104], [8, 106]]
    save("all.npz", X)
    assert 'array "arr_0", but the model takes "x", "z"' in error_of(
        "run model.onnx --inputs all.npz"
    )


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_refused_or_read_right(save):
    save("all.npz", x=X, z=X)
    whole, right = Path("all.npz").read_bytes(), tenon("run model.onnx --inputs all.npz").stdout
    refusals = 0
    for at in range(0, len(whole), 5):
        for damaged in whole[:at], whole[:at] + b"\xff" + whole[at + 1 :]:
            Path("all.npz").write_bytes(damaged)
            command = [TENON, "run", "model.onnx", "--inputs", "all.npz"]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
            assert (done.returncode, done.stdout) in ((0, right), (1, ""))
            refusals += done.returncode
    assert refusals > len(whole) // 5


@pytest.mark.parametrize("command", ["bench", "profile", "compare"])
def test_what_was_made_up_is_said(command):
    done = tenon(f"{command} model.onnx --input x=x.npy --runs 1")
    assert "x: float32[2,2]\ninput        z: float32[2,2], made up\n" in done.stdout
    assert not done.stderr
    save_model("g (float[n, 1, width] x) => (y) { y = AveragePool<kernel_shape = [1]>(x) }")
    warning = tenon(f"{command} model.onnx --runs 1").stderr
    assert "1 was guessed for width; give real sizes with --dim width=N" in warning
    save_model("g (float[n, 1, width] x) => (y) { y = AveragePool<kernel_shape = [5]>(x) }")
    assert "--dim n=N --dim width=N" in error_of(f"{command} model.onnx")


def compared(options="", status=0):
    return json.loads(tenon(f"compare model.onnx --json {options}", status).stdout)


def test_compare_finds_the_first_nan():
    save_model("g (float[4] x) => (y) { a = Neg(x) b = Log(a) c = Exp(b) y = Add(c, x) }")
    report = compared()
    assert (report["agree"], report["first_difference"]) == (True, None)
    assert (report["first_nan"]["node"], report["first_nan"]["op"]) == ("b", "Log")
    assert report["tenon"].keys() == report["reference"].keys() >= {"median_ms", "memory_bytes"}
    assert 'first NaN: node "b" (Log)' in tenon("compare model.onnx").stdout


def test_compare_blames_the_node_whose_difference_reaches_an_output():
    save_model("""g (float[64] x) => (y) {
        harmless = RandomUniformLike(x) shape = Shape(harmless) a = Reshape(x, shape)
        noise = RandomUniformLike(a) b = Add(a, noise) y = Relu(b) }""")
    assert compared(status=1)["first_difference"]["node"] == "noise"


def test_compare_looks_past_a_body_and_a_dead_node():
    save_model("""g (float[64] x) => (y) <int64 far = {99}, bool yes = {1}> {
        dead = Gather(x, far) noise = RandomUniformLike(x)
        y = If<then_branch = a () => (p) { p = Neg(noise) },
               else_branch = b () => (q) { q = Abs(noise) }>(yes) }""")
    assert compared(status=1)["first_difference"]["node"] == "noise"


def test_compare_finds_a_difference_that_only_a_fusion_makes():
    # The scale goes into the weights, which changes the last bits.
    save_model("""g (float[64, 2] x) => (y) <float[2, 2] w = {0.3, 0.7, 0.9, 1.1}, float k = {1.7}>
        { a = Neg(x) b = Abs(a) product = MatMul(b, w)
          scaled = Mul(product, k) y = Neg(scaled) }""")
    assert compared()["agree"]
    found = compared("--rtol 0", status=1)["first_difference"]
    assert (found["node"], "fusion" in found["what"]) == ("product", True)


def test_only_the_command_of_the_package_reaches_onnxruntime():
    assert "pip installs" in error_of("compare model.onnx --against onnxruntime")
