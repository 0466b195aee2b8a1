"""The Python API, on models that pass their inputs through."""

import ctypes
import gc
import json
import pickle
import queue
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

import tenon

ELEMENT_TYPES = [number for number in TensorProto.DataType.values() if number]
FLOATS = helper.make_tensor_type_proto(TensorProto.FLOAT, None)
FLOAT_MAP = helper.make_map_type_proto(TensorProto.STRING, FLOATS)

ADD = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["": 21], producer_name: "me", model_version: 7,
     metadata_props: ["labels": "a,b"]>
    add (float[batch, 2] x, float[2] bias, float[?, 2] unused) => (float[batch, 2] y)
    <float[2] bias = {10, 20}>
    {
        inner = Add(x, bias)
        y = Add(inner, x)
    }
""").SerializeToString()
X = np.array([[1, 2]], np.float32)
FEED = {"x": X, "unused": X}


def model_of(inputs, outputs, initializers=()):
    graph = helper.make_graph([], "g", inputs, outputs, initializers)
    opsets = [helper.make_opsetid("", 25)]
    return helper.make_model(graph, opset_imports=opsets).SerializeToString()


def echo(value_type, value):
    info = helper.make_value_info("x", value_type)
    return tenon.InferenceSession(model_of([info], [info])).run(None, {"x": value})[0]


def sample(element):
    if element == TensorProto.STRING:
        return np.array([["", "a", "é", "𝄞", "b c"]], object)
    return (
        np.array([[1, -1, 0.5, -2, 3]])
        .astype(np.int8)
        .astype(helper.tensor_dtype_to_np_dtype(element))
    )


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert repr(actual.tolist()) == repr(expected.tolist())


@pytest.mark.parametrize("element", ELEMENT_TYPES, ids=TensorProto.DataType.Name)
def test_every_element_type_as_input_and_as_initializer(element):
    array = sample(element)
    assert_same(echo(helper.make_tensor_type_proto(element, None), array), array)
    info = helper.make_tensor_value_info("w", element, None)
    typed_field = helper.make_tensor("w", element, array.shape, array.ravel())
    for proto in numpy_helper.from_array(array, "w"), typed_field:
        (actual,) = tenon.InferenceSession(model_of([], [info], [proto])).run(None, {})
        assert_same(actual, numpy_helper.to_array(proto))


GRID = np.arange(12, dtype=np.float32).reshape(3, 4)


@pytest.mark.parametrize(
    "value",
    [
        GRID.T,
        GRID[::-1, ::2],
        GRID.astype(">f4"),
        GRID[:0],
        np.broadcast_to(GRID, (2, 3, 4)),
        np.frombuffer(b"." + GRID.tobytes(), np.float32, offset=1),
        np.frombuffer(GRID.tobytes(), np.float32),
        np.float32(2),
        [[1, 2.5]],
    ],
)
def test_any_memory_layout(value):
    assert_same(echo(FLOATS, value), np.asarray(value, np.float32))


@pytest.mark.parametrize(
    "value", [np.array(["a", "é"]), np.array([b"a", "é".encode()]), ["a", "é"]]
)
def test_any_kind_of_string(value):
    strings = helper.make_tensor_type_proto(TensorProto.STRING, None)
    assert echo(strings, value).tolist() == ["a", "é"]


def test_containers():
    first, second = echo(helper.make_sequence_type_proto(FLOATS), [GRID.T, X])
    assert_same(first, GRID.T)
    assert_same(second, X)
    assert echo(helper.make_sequence_type_proto(FLOATS), []) == []
    assert echo(helper.make_optional_type_proto(FLOATS), None) is None
    assert_same(echo(helper.make_optional_type_proto(FLOATS), X), X)
    assert echo(FLOAT_MAP, {"a": 0.5, "b": 2}) == {"a": 0.5, "b": 2}
    assert echo(helper.make_sequence_type_proto(FLOAT_MAP), [{"a": 1}, {}]) == [{"a": 1}, {}]


def test_describes_a_model_as_onnx_runtime_does():
    ours, theirs = tenon.InferenceSession(ADD), onnxruntime.InferenceSession(ADD)
    for method in "get_inputs", "get_outputs", "get_overridable_initializers":
        ours_said, theirs_said = (
            [(arg.name, arg.type, arg.shape) for arg in getattr(session, method)()]
            for session in (ours, theirs)
        )
        assert ours_said == theirs_said
    for field in tenon.ModelMetadata.__slots__:
        assert getattr(ours.get_modelmeta(), field) == getattr(theirs.get_modelmeta(), field)
    assert ours.get_providers() == tenon.get_available_providers() == ["CPUExecutionProvider"]


def test_loads_from_a_path(tmp_path):
    path = tmp_path / "modèle.onnx"
    path.write_bytes(ADD)
    for source in path, str(path):
        assert tenon.InferenceSession(source).run(["y"], FEED)[0].tolist() == [[12, 24]]


def test_options():
    options = tenon.SessionOptions()
    options.intra_op_num_threads = 2
    options.graph_optimization_level = tenon.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.extra_outputs = ["inner"]
    options.add_free_dimension_override_by_name("batch", 1)
    session = tenon.InferenceSession(ADD, options, providers=["CPUExecutionProvider"])
    assert session.get_inputs()[0].shape == [1, 2]
    inner, y = session.run(["inner", "y"], FEED | {"bias": X[0]})
    assert (inner.tolist(), y.tolist()) == ([[2, 4]], [[3, 6]])


def test_outputs_are_the_callers_own():
    session = tenon.InferenceSession(ADD)
    (kept,) = session.run(None, FEED)
    session.run(None, FEED | {"x": -X})
    del session
    gc.collect()
    kept += 1
    assert kept.tolist() == [[13, 25]]
    assert not np.shares_memory(echo(FLOATS, GRID), GRID)


def test_many_threads_share_a_session():
    session = tenon.InferenceSession(ADD)

    def run(rows):
        x = np.full((rows, 2), rows, np.float32)
        assert_same(session.run(None, {"x": x, "unused": x})[0], 2 * x + np.float32([10, 20]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(200)))


@pytest.mark.parametrize(
    ("names", "feed", "message"),
    [
        (None, {"x": X}, '"unused"'),
        (None, FEED | {"z": X}, 'no input "z"; it takes "x", "unused"'),
        (None, FEED | {"x": X.astype(float)}, r"expects float32\[batch,2\], got float64\[1,2\]"),
        (None, FEED | {"x": X.astype(int)}, "convert it to float32"),
        (None, FEED | {"x": X[0]}, "add a batch axis of 1"),
        (None, FEED | {"x": X.T}, r"got float32\[2,1\]"),
        (None, FEED | {"x": None}, 'input "x"'),
        (None, FEED | {"x": [[1], [2, 3]]}, 'input "x"'),
        (None, FEED | {"x": "text"}, "expected numbers"),
        (None, FEED | {"x": X.astype("M8[s]")}, "no type for datetime64"),
        (None, FEED | {"x": X.astype(object)}, "must hold strings"),
        (None, [X], "must be a dict"),
        (["inner"], FEED, "extra_outputs"),
        ("y", FEED, "must be a list"),
    ],
)
def test_bad_runs(names, feed, message):
    with pytest.raises(tenon.InvalidError, match=message):
        tenon.InferenceSession(ADD).run(names, feed)


@pytest.mark.parametrize("value", [[1.5], [300], [-1]])
def test_a_list_is_never_truncated(value):
    with pytest.raises(tenon.InvalidError):
        echo(helper.make_tensor_type_proto(TensorProto.UINT8, None), value)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (["absent.onnx"], tenon.FileError, "absent.onnx: No such file"),
        ([ADD[:50]], tenon.InvalidError, "truncated"),
        ([onnx.ModelProto()], tenon.InvalidError, "SerializeToString"),
        ([ADD, None, ["TensorrtExecutionProvider"]], tenon.UnsupportedError, "not available"),
        ([ADD, tenon.SessionOptions(intra_op_num_threads=-1)], tenon.InvalidError, "0 or more"),
    ],
)
def test_bad_loads(arguments, kind, message):
    with pytest.raises(kind, match=message) as caught:
        tenon.InferenceSession(*arguments)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), tenon.Error)


def test_extension_hides_its_protobuf():
    extension = ctypes.CDLL(tenon._core.__file__)
    assert hasattr(extension, "PyInit__core")
    assert not hasattr(extension, "upb_Decode")


def test_a_newer_opset_needs_the_option():
    text = '<ir_version: 10, opset_import: ["": 99]> g (float[1] x) => (y) { y = Neg(x) }'
    model = onnx.parser.parse_model(text).SerializeToString()
    with pytest.raises(tenon.UnsupportedError, match=r"opset 99.*allow_newer_opsets"):
        tenon.InferenceSession(model)
    with pytest.warns(UserWarning, match="opset 99"):
        session = tenon.InferenceSession(model, tenon.SessionOptions(allow_newer_opsets=True))
    assert session.run(None, {"x": np.float32([2])}) == [-2]


def parsed(graph):
    header = '<ir_version: 10, opset_import: ["": 21]>'
    return onnx.parser.parse_model(header + graph).SerializeToString()


# The second head fails for an index past the end.
HEADS = parsed("""g (float[n] x, int64 index) => (float[n] a, float b, float[n] c)
    { shared = Neg(x) a = Abs(shared) b = Gather(shared, index) c = Relu(shared) }""")


def test_only_the_outputs_asked_for_are_computed():
    session = tenon.InferenceSession(HEADS)
    for size in 2, 5, 2:
        feed = {"x": np.arange(size, dtype=np.float32) - 1, "index": 9}
        c, a, again = session.run(["c", "a", "c"], feed)
        assert (a.tolist(), c.tolist()) == (abs(feed["x"]).tolist(), (-feed["x"]).clip(0).tolist())
        assert_same(again, c)
        with pytest.raises(tenon.InvalidError, match="out of range"):
            session.run(None, feed)
        assert session.run(["b"], feed | {"index": 0}) == [1]
    binding = session.io_binding()
    binding.bind_cpu_input("x", X[0])
    binding.bind_cpu_input("index", np.array(9))
    binding.bind_output("a")
    session.run_with_iobinding(binding)
    assert_same(binding.copy_outputs_to_cpu()[0], X[0])


def test_threads_ask_for_more_choices_of_outputs_than_are_kept():
    names = [f"y{i}" for i in range(12)]
    nodes = " ".join(
        f"k{i} = Constant<value_float = {i}.0>() y{i} = Add(x, k{i})" for i in range(12)
    )
    session = tenon.InferenceSession(
        parsed(f"g (float[n] x) => ({', '.join(names)}) {{ {nodes} }}")
    )

    def run(i):
        assert_same(session.run([names[i % 12]], {"x": X[0]})[0], X[0] + i % 12)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(300)))


def test_a_provider_that_is_not_available_is_skipped_with_a_warning():
    providers = [("CUDAExecutionProvider", {"device_id": 1}), ("CPUExecutionProvider", {"a": 1})]
    with pytest.warns(match='"CUDAExecutionProvider" is not available, so .* CPUExecutionProvider'):
        session = tenon.InferenceSession(ADD, providers=providers, enable_fallback=0)
    assert session.get_providers() == session._providers == ["CPUExecutionProvider"]
    assert set(tenon.get_available_providers()) <= set(tenon.get_all_providers())


def test_run_async():
    session, results = tenon.InferenceSession(HEADS), queue.Queue()
    for index in 1, 9:
        feed = {"x": X[0], "index": index}
        session.run_async(["b"], feed, lambda *given: results.put(given), index)
    assert results.get(timeout=60) == ([-2], 1, "")
    outputs, index, error = results.get(timeout=60)
    assert (outputs, index, "out of range" in error) == ([], 9, True)


def test_a_profile_has_the_steps_that_ran(tmp_path):
    options = tenon.SessionOptions(enable_profiling=True, profile_file_prefix=f"{tmp_path}/p")
    sessions = [tenon.InferenceSession(HEADS, options) for _ in range(2)]
    sessions[0].run(["a"], {"x": X[0], "index": 0})
    path = Path(sessions[0].end_profiling())
    assert sessions[0].end_profiling() == ""
    load, *steps, run = json.loads(path.read_text())
    assert (load["name"], run["name"]) == ("session_initialization", "model_run")
    named = [(each["name"], each["args"]["op_name"]) for each in steps]
    assert named == [("shared_kernel_time", "Neg"), ("a_kernel_time", "Abs")]
    assert load["ts"] + load["dur"] <= run["ts"] <= steps[0]["ts"] <= steps[1]["ts"]
    # One that is never ended is written too, and over no other.
    del sessions
    assert len(list(tmp_path.iterdir())) == 2


def test_set_seed():
    model = parsed("""g () => (a, b)
        { a = RandomNormal<shape = [4]>() b = RandomNormal<shape = [4]>() }""")

    def draw(seed):
        tenon.set_seed(seed)
        return np.stack(tenon.InferenceSession(model).run(None, {})).tolist()

    a, b = draw(-3)
    assert [a, b] == draw(-3) != draw(4)
    assert a != b


@pytest.mark.parametrize("external", [False, True])
def test_the_model_is_saved_where_an_optimised_one_is_asked_for(external, tmp_path):
    weights = np.arange(1000, dtype=np.float32)
    info = helper.make_tensor_value_info("w", TensorProto.FLOAT, None)
    model = onnx.load_from_string(model_of([], [info], [numpy_helper.from_array(weights, "w")]))
    (tmp_path / "from").mkdir()
    onnx.save(model, tmp_path / "from/m.onnx", save_as_external_data=external)
    options = tenon.SessionOptions(optimized_model_filepath=str(tmp_path / "saved.onnx"))
    assert tenon.InferenceSession(tmp_path / "from/m.onnx", options)._model_path.endswith("m.onnx")
    shutil.rmtree(tmp_path / "from")
    assert_same(tenon.InferenceSession(tmp_path / "saved.onnx").run(None, {})[0], weights)


@pytest.mark.parametrize(
    ("name", "code"),
    [("BFLOAT16", 4), ("FLOAT8E4M3FN", 10), ("FLOAT8E5M2FNUZ", 13), ("FLOAT8E8M0", 14)],
)
def test_dlpack_in_the_types_that_numpy_lacks(name, code):
    element = TensorProto.DataType.Value(name)
    array = (2 ** np.arange(6.0)).reshape(2, 3).astype(helper.tensor_dtype_to_np_dtype(element))
    value = tenon.OrtValue.ortvalue_from_numpy(array)
    capsule = value.__dlpack__()
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    # In a DLTensor, the type's code and bits follow the address, the device and the rank.
    assert list(ctypes.string_at(tensor + 20, 2)) == [code, 8 * array.itemsize]
    shared = tenon.OrtValue.from_dlpack(value).numpy()
    assert_same(shared, array)
    assert np.shares_memory(shared, array) and shared.flags.writeable


def test_a_scalar_may_be_a_vector_of_one():
    session = tenon.InferenceSession(HEADS)
    assert session.run(["b"], {"x": X[0], "index": np.array([1])}) == [-2]
    with pytest.raises(tenon.InvalidError, match=r"got int64\[2\]"):
        session.run(["b"], {"x": X[0], "index": np.array([1, 1])})


ATTEND = """k = Transpose<perm = [0, 1, 3, 2]>(q) scores = MatMul(q, k) masked = Add(scores, mask)
    weights = Softmax(masked) heads = MatMul(weights, q)
    z = Transpose<perm = [0, 2, 1, 3]>(heads)"""
OTHERWISE = "else_branch = b () => (e) { e = Neg(q) }"


@pytest.mark.parametrize(
    "nodes",
    [
        f"{ATTEND} y = Neg(z)",
        f"{ATTEND} y = If<then_branch = a () => (t) {{ t = Neg(z) }}, {OTHERWISE}>(yes)",
        f"y = If<then_branch = a () => (z) {{ {ATTEND} }}, {OTHERWISE}>(yes)",
    ],
    ids=["alone", "before a body", "in a body"],
)
def test_an_error_in_a_fused_step_names_the_node_that_was_written(nodes):
    inputs = "float[b, 2, n, 4] q, float[b, 1, 1, m] mask, bool yes"
    session = tenon.InferenceSession(parsed(f"g ({inputs}) => (y) {{ {nodes} }}"))
    q, mask = np.ones((1, 2, 5, 4), np.float32), np.ones((1, 1, 1, 3), np.float32)
    with pytest.raises(tenon.InvalidError, match=r'"masked" \(Add.*\[1,2,5,5\].*\[1,1,1,3\]'):
        session.run(None, {"q": q, "mask": mask, "yes": True})


def test_a_node_that_never_runs_is_not_blamed_for_a_bad_index():
    model = parsed("""g (float[2, 3] x, float[n] z, int64 index) => (rows, y)
        { sum = Add(x, z) rows = Shape<end = 1>(sum) y = Gather(x, index) }""")
    with pytest.raises(tenon.InvalidError, match="out of range"):
        tenon.InferenceSession(model).run(None, {"x": GRID[:2, :3], "z": GRID[0], "index": 9})
