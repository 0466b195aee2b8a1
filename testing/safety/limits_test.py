"""Models that ask for too much are refused by the name of a limit, which the user can move."""

import json

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from testing.cases import tenon
from testing.safety import models


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(model, *options, status=0, command="run", **feeds):
    onnx.save(models.parse(model) if isinstance(model, str) else model, "model.onnx")
    for name, array in feeds.items():
        np.save(name, array)
        options += (f"--input={name}={name}.npy",)
    done = tenon(command, "model.onnx", "--json", *options, status=status)
    return done.stderr if status else json.loads(done.stdout)


def first_output(model, *options, **feeds):
    return run(model, *options, **feeds)["outputs"][0]


def refusal(model, *options, **feeds):
    return run(model, *options, status=1, **feeds)


X = np.float32([1, 2])


@pytest.mark.parametrize(
    ("build", "name"), [(models.nested_loops, "a0"), (lambda n: models.nested_calls(n, 1), "x")]
)
def test_nesting(build, name):
    assert first_output(build(64), **{name: X})["first"] == [-1, -2]
    for depth in (65, 100):
        assert "limit `nesting` of 64" in refusal(build(depth), **{name: X})
    assert first_output(build(100), "--limit=nesting=100", **{name: X})["first"] == [-1, -2]


def test_loops_that_never_start_have_shapes_however_deep():
    model = models.nested_loops(60)
    model.graph.initializer[0].CopyFrom(numpy_helper.from_array(np.array(0), "one"))
    model.graph.node[0].output.append("stacked")
    model.graph.node[0].attribute[0].g.output.add(name="y1")
    model.graph.output[0].name = "stacked"
    assert first_output(model, a0=X)["shape"][0] == 0


def test_nodes():
    assert "limit `nodes` of 1000000" in refusal(models.nested_calls(60, 2), x=X)
    chain = models.chain(["Neg"], 10)
    assert "limit `nodes` of 9" in refusal(chain, "--limit=nodes=9", "--random")
    run(chain, "--limit=nodes=10", "--random")


def test_a_graph_that_a_call_passes_counts_each_time_it_is_used():
    use = "If(c) <then_branch: graph = @body, else_branch: graph = @body>"
    text = f"""g (bool c) => (y) {{ y = own.F<body = b () => (z) {{ t = Not(c) z = Not(t) }}>(c) }}
        <domain: "own", opset_import: ["": 21]> F <body> (c) => (y) {{ y = {use} }}"""
    assert "limit `nodes` of 5" in refusal(text, "--limit=nodes=5", c=np.array(True))


def test_a_long_chain_runs():
    chain = models.chain(["Add", "Relu", "Transpose", "Identity"], 100_000)
    assert first_output(chain, v0=np.zeros((2, 2), np.float32))["max"] == 25e3


def test_rank():
    declared = f"g (float[{','.join('1' * 65)}] x) => (y) {{ y = Neg(x) }}"
    assert "rank 65, past the limit `rank` of 64" in refusal(declared, "--random")
    run(declared, "--random", "--limit=rank=65")
    reshape = "g (float x, int64[n] s) => (y) { y = Reshape(x, s) }"
    assert "limit `rank` of 64" in refusal(reshape, x=X[0], s=np.ones(100_000, np.int64))


DOUBLING = " ".join(f"v{i + 1} = Gather(v{i}, v{i})" for i in range(40))


def test_a_rank_that_only_folding_reveals():
    text = f"""g (int64[1] x) => (v40)
        <int64[2] ones = {{1, 1}}, int64[1] zero = {{0}}, float[1] four = {{4}}> {{
        root = Sqrt(four) two = Cast<to = 7>(root) s = Slice(ones, zero, two)
        v0 = Reshape(x, s) {DOUBLING} }}"""
    assert "rank 65, past the limit `rank` of 64" in refusal(text, x=np.array([0]))


def test_a_rank_in_a_loop_of_no_trips():
    text = f"""g (int64[1] x, int64[n] s, int64 trips) => (y) {{ v0 = Reshape(x, s)
        y = Loop(trips, ) <body = b (int64 i, bool c) => (c, v40) {{ {DOUBLING} }}> }}"""
    output = first_output(text, x=np.array([0]), s=np.array([1, 1]), trips=np.array(0))
    assert output["shape"][0] == 0


def test_folding_stops_at_its_limit():
    steps = " ".join(f"v{i + 1} = Concat<axis = 0>(v{i}, v{i})" for i in range(40))
    text = f"g () => (v40) <float[1] v0 = {{1}}> {{ {steps} }}"
    report = run(text, "--optimized", "--limit=constant_bytes=4096", command="inspect")
    assert [each["shape"] for each in report["constants"]] == [[1024]]
    assert "limit `run_bytes`" in refusal(
        text, "--limit=run_bytes=9999", "--limit=constant_bytes=0"
    )


def test_a_sparse_constant_may_not_expand_without_end():
    model = models.parse("g () => (y) { y = ReduceSum(w) }")
    values, indices = numpy_helper.from_array(X, "w"), numpy_helper.from_array(np.array([0, 5]))
    model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, indices, [2**31]))
    assert "limit `constant_bytes` of 1073741824" in refusal(model)


def test_one_file_may_not_be_read_without_end(tmp_path):
    (tmp_path / "data").write_bytes(bytes(4000))
    model = models.parse("g () => (w0) {}")
    for i in range(10):
        tensor = model.graph.initializer.add(name=f"w{i}", data_type=1, dims=[1000])
        tensor.data_location = tensor.EXTERNAL
        tensor.external_data.add(key="location", value="./" * i + "data")
    assert "limit `constant_bytes` of 9000" in refusal(model, "--limit=constant_bytes=9000")
    run(model)


GROWING = {
    "an output": "y = ConstantOfShape(n)",
    "the arena": "t = ConstantOfShape(n) y = ReduceSum(t)",
    "a sequence": "t = ConstantOfShape<value = bool[1] {1}>(n) s = SplitToSequence(t) "
    "y = SequenceLength(s)",
    "a loop's outputs": "y = Loop(n, ) <body = b (int64 i, bool c) => (bool c, int64 i) {}>",
    "strings": 'one = Constant<value_string = "a">() y = Loop(n, , one) '
    "<body = b (int64 i, bool c, string a) => (bool c, string d) { d = StringConcat(a, a) }>",
}


@pytest.mark.parametrize("nodes", GROWING.values(), ids=GROWING)
def test_the_memory_of_a_run(nodes):
    text, limit = f"g (int64[1] n) => (y) {{ {nodes} }}", "--limit=run_bytes=1000000"
    run(text, limit, n=np.array([10]))
    assert "limit `run_bytes` of 1000000" in refusal(text, limit, n=np.array([500_000]))


def test_memory_that_a_loop_gives_back_is_not_counted():
    text = """g (int64 n, float[1000] x) => (y) {
        y = Loop(n, , x) <body = b (int64 i, bool c, a) => (bool c, d) { d = Neg(a) }> }"""
    run(text, "--limit=run_bytes=30000", "--random", n=np.array(1000))


def test_an_impossible_size_is_an_error():
    text = "g (int64[n] s) => (y) { y = ConstantOfShape(s) }"
    assert "too large" in refusal(text, s=np.array([2**32, 2**32]))
    assert "negative" in refusal(text, s=np.array([-1]))


def test_the_time_of_a_run():
    error = refusal(models.ENDLESS, "--limit=run_milliseconds=20", trips=np.array(2**62), x=X[0])
    assert "limit `run_milliseconds` of 20" in error


@pytest.mark.parametrize(
    ("limit", "why"),
    [
        ("depth=1", "the limits are nesting, rank"),
        ("nesting=999", "from 0 to 256"),
        ("rank", "NAME=N"),
    ],
)
def test_a_bad_limit_is_wrong_usage(limit, why):
    assert why in tenon("run", "model.onnx", "--limit", limit, status=2).stderr


def test_what_would_take_too_long_is_not_folded():
    text = """g () => (y) <int64[4] s = {1, 1, 500, 500}> { x = ConstantOfShape(s)
        y = MaxPool<kernel_shape = [2000, 2000], pads = [1000, 1000, 1000, 1000]>(x) }"""
    assert "tenon.ChannelLastMaxPool" in run(text, "--optimized", command="inspect")["operators"]


def test_folded_text_counts():
    steps = " ".join(f"v{i + 1} = StringConcat(v{i}, v{i})" for i in range(18))
    text = f'g () => (v18) <string v0 = {{"a"}}> {{ {steps} }}'
    report = run(text, "--optimized", "--limit=constant_bytes=5000", command="inspect")
    assert report["operators"] == {"StringConcat": 6}


def test_a_formula_that_does_not_divide_is_given_up():
    shapes = " ".join(f"s{i} = Shape(x{i})" for i in range(15))
    sums = " ".join(f"t{i} = Add(t{i - 1}, s{i})" for i in range(1, 15))
    powers = " ".join(f"p{i} = Mul(p{i - 1}, s0)" for i in range(1, 17))
    inputs = ", ".join(f"float[{chr(97 + i)}] x{i}" for i in range(15))
    nodes = f"{shapes} t0 = Identity(s0) p0 = Identity(s0) {sums} {powers} y = Div(p16, t14)"
    assert first_output(f"g ({inputs}) => (y) {{ {nodes} }}", "--random")["first"] == [0]


def test_calls_may_not_copy_a_long_name_without_end():
    model = models.nested_calls(14, 2)
    model.functions[-1].node[0].name = "n" * 100_000
    assert "limit `constant_bytes` of 9999999" in refusal(
        model, "--limit=constant_bytes=9999999", x=X
    )


def test_calls_may_not_copy_what_belongs_to_no_node_without_end():
    unread = [f"v{i}" for i in range(1000)]
    with_inputs, with_constants = models.nested_calls(8, 2), models.nested_calls(8, 2)
    with_inputs.functions[-1].input.extend(unread)
    constants = ", ".join(f"float {name} = {{1}}" for name in unread)
    branching = models.parse(f"""g (x) => (y) {{ c = Constant<value = bool {{1}}>()
        y = If(c) <then_branch = t () => (v0) <{constants}> {{}},
                   else_branch = e () => (x) {{}}> }}""")
    del with_constants.functions[-1].node[:]
    with_constants.functions[-1].node.extend(branching.graph.node)
    for model in with_inputs, with_constants:
        assert "limit `constant_bytes`" in refusal(model, "--limit=constant_bytes=9999999", x=X)


def test_a_shared_weight_is_right_whether_or_not_it_is_packed():
    model = models.chain(["MatMul"], 5)
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = 64
    weights = numpy_helper.from_array(2 * np.eye(64, dtype=np.float32), "shared")
    model.graph.initializer[0].CopyFrom(weights)
    ones = np.ones((1, 64), np.float32)
    assert first_output(model, "--limit=constant_bytes=20000", v0=ones)["mean"] == 32
