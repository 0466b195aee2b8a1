"""The Python API, on models that pass their inputs through."""

import ctypes
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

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
