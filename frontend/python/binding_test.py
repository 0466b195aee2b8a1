"""OrtValue, IOBinding and DLPack. Where it can, a test runs on ONNX Runtime too."""

import ctypes

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import pytest

import tenon

MODEL = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 21]>
    g (float[n] x) => (float[n] y, float[n] z) { y = Neg(x)  z = Add(x, x) }""").SerializeToString()

both = pytest.mark.parametrize("engine", [tenon, onnxruntime], ids=lambda each: each.__name__)


@pytest.fixture
def x():
    return np.float32([1, -2, 3])


@both
def test_a_value_shares_its_array(engine, x):
    value = engine.OrtValue.ortvalue_from_numpy(x)
    assert (value.shape(), value.data_type(), value.element_type()) == ([3], "tensor(float)", 1)
    assert (value.device_name(), value.is_tensor(), value.data_ptr()) == (
        "cpu",
        True,
        x.ctypes.data,
    )
    value.update_inplace(np.float32([4, 5, 6]))
    assert x.tolist() == [4, 5, 6]

    session = engine.InferenceSession(MODEL)
    (z,) = session.run_with_ort_values(["z"], {"x": value})
    assert z.numpy().tolist() == [8, 10, 12]
    assert session.run(["y"], {"x": z})[0].tolist() == [-8, -10, -12]


@both
def test_a_binding_reads_and_writes_the_caller_s_memory_at_each_run(engine, x):
    session, z = engine.InferenceSession(MODEL), np.zeros(3, np.float32)
    binding = session.io_binding()
    binding.bind_input("x", "cpu", 0, np.float32, [3], x.ctypes.data)
    binding.bind_output("z", "cpu", 0, np.float32, [3], z.ctypes.data)
    binding.bind_output("y")
    for _ in range(2):
        x += 1
        session.run_with_iobinding(binding)
        assert z.tolist() == (2 * x).tolist()
        assert [each.tolist() for each in binding.copy_outputs_to_cpu()] == [
            z.tolist(),
            (-x).tolist(),
        ]
        assert binding.get_outputs()[0].data_ptr() == z.ctypes.data


@pytest.mark.parametrize("view", [np.s_[:3], np.s_[::2]])
def test_an_input_is_read_anew_whether_or_not_it_must_be_copied(view):
    session, x = tenon.InferenceSession(MODEL), np.zeros(6, np.float32)
    binding = session.io_binding()
    binding.bind_cpu_input("x", x[view])
    binding.bind_output("y")
    for value in (1, 2):
        x[:] = value
        session.run_with_iobinding(binding)
        assert binding.copy_outputs_to_cpu()[0].tolist() == [-value] * 3
    binding.clear_binding_inputs()
    with pytest.raises(tenon.InvalidError, match='input "x" is missing'):
        session.run_with_iobinding(binding)


@both
def test_one_value_may_be_bound_as_input_and_output(engine, x):
    session, value = engine.InferenceSession(MODEL), engine.OrtValue.ortvalue_from_numpy(x)
    binding = session.io_binding()
    binding.bind_ortvalue_input("x", value)
    binding.bind_ortvalue_output("y", value)
    session.run_with_iobinding(binding)
    assert x.tolist() == [-1, 2, -3]


@pytest.mark.parametrize(
    ("target", "why"),
    [
        (np.zeros(2, np.float32), "has 8 bytes"),
        (np.zeros(4, np.float32), r"bound to float32\(4,\)"),
        (np.zeros(3, np.int32), "bound to int32"),
        (np.zeros(3, object), "not one of ONNX's types of number"),
        (np.broadcast_to(np.float32(0), [1]), "can be written"),
    ],
)
def test_an_unsuitable_output_is_refused(x, target, why):
    session = tenon.InferenceSession(MODEL)
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    with pytest.raises(tenon.InvalidError, match=why):
        binding.bind_ortvalue_output("y", tenon.OrtValue.ortvalue_from_numpy(target))
        session.run_with_iobinding(binding)


@pytest.mark.parametrize("wrong", [(2,), (4,), (3, 1), (0,)])
@pytest.mark.parametrize(
    "nodes",
    [
        "y = Neg(x)  z = Abs(x)",
        "y = Neg(x)  z = Unique(y)",
        "y = Neg(x)  u = Unique(y)  z = Abs(u)",
        "u = Unique(x)  y = Neg(u)  z = Abs(u)",
        "y = Neg(x)  z = Identity(y)",
    ],
)
def test_no_buffer_is_written_if_one_has_the_wrong_shape(x, nodes, wrong):
    text = f'<ir_version: 10, opset_import: ["": 21]> g (float[n] x) => (y, z) {{ {nodes} }}'
    session = tenon.InferenceSession(onnx.parser.parse_model(text).SerializeToString())
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)

    def bind(name, shape):
        array = np.full(shape, 7, np.float32)
        binding.bind_ortvalue_output(name, tenon.OrtValue.ortvalue_from_numpy(array))
        return array

    y, z = bind("y", 3), bind("z", wrong)
    with pytest.raises(tenon.InvalidError, match='output "z"'):
        session.run_with_iobinding(binding)
    assert (y == 7).all()
    assert (z == 7).all()
    z = bind("z", 3)
    session.run_with_iobinding(binding)
    np.testing.assert_array_equal([y, z], session.run(None, {"x": x}))


def test_a_strided_tensor_is_neither_an_output_nor_an_address():
    value = tenon.OrtValue.from_dlpack(np.zeros(6, np.float32)[::2])
    with pytest.raises(tenon.InvalidError, match="contiguous"):
        tenon.InferenceSession(MODEL).io_binding().bind_ortvalue_output("y", value)
    with pytest.raises(tenon.InvalidError, match="contiguous"):
        value.data_ptr()


class Foreign:
    """A tensor that speaks only DLPack. With `code`, it claims another kind of element."""

    def __init__(self, array, code=None):
        self.array, self.code = array, code

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        if self.code is not None:
            pointer_in = ctypes.pythonapi.PyCapsule_GetPointer
            pointer_in.restype, pointer_in.argtypes = (
                ctypes.c_void_p,
                [ctypes.py_object, ctypes.c_char_p],
            )
            # DLTensor has the data, the device and the rank before it.
            ctypes.c_uint8.from_address(pointer_in(capsule, b"dltensor") + 20).value = self.code
        return capsule

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_dlpack_tensors_are_inputs(x):
    assert tenon.InferenceSession(MODEL).run(["y"], {"x": Foreign(x[::2])})[0].tolist() == [-1, -3]
    assert tenon.OrtValue.from_dlpack(Foreign(x)).data_ptr() == x.ctypes.data
    assert np.from_dlpack(tenon.OrtValue.ortvalue_from_numpy(x)).ctypes.data == x.ctypes.data


def test_dlpack_brings_bfloat16_and_refuses_what_it_cannot_read(x):
    bits = x.astype(ml_dtypes.bfloat16).view(np.uint16)
    array = tenon.OrtValue.from_dlpack(Foreign(bits[::2], code=4)).numpy()
    assert (array.dtype, array.tolist()) == (ml_dtypes.bfloat16, [1, 3])
    with pytest.raises(tenon.InvalidError, match="DLPack"):
        tenon.OrtValue.from_dlpack(Foreign(bits, code=3))


DECODER = """<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
    g (float[1, 1, 32] qkv, float[1, 1, room, 8] k, float[1, 1, room, 8] v, int32[1] last,
       int32 total) => (float[] y, float[] k2, float[] v2, float[] also) {
        y, k2, v2 = com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 1>(
            qkv, , , k, v, last, total)
        also = Neg(%s)
    }"""


@pytest.mark.parametrize("also_read", ["qkv", "k"])
def test_a_cache_is_continued_in_its_buffer(also_read):
    session = tenon.InferenceSession(
        onnx.parser.parse_model(DECODER % also_read).SerializeToString()
    )
    random = np.random.default_rng(0)
    caches = {name: random.random((1, 1, 6, 8), np.float32) for name in "kv"}
    feeds = {"qkv": random.random((1, 1, 32), np.float32), "last": np.int32([3])}
    feeds |= {"total": np.array(4, np.int32), **caches}
    y, k2, v2, also = session.run(None, feeds)
    rest = caches["v"][:, :, 4:].copy()

    binding = session.io_binding()
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    for name, array in caches.items():
        binding.bind_ortvalue_output(f"{name}2", tenon.OrtValue.ortvalue_from_numpy(array))
    binding.bind_output("y")
    binding.bind_output("also")
    session.run_with_iobinding(binding)

    for actual, expected in zip(binding.copy_outputs_to_cpu()[2:], [y, also], strict=True):
        np.testing.assert_array_equal(actual, expected)
    np.testing.assert_array_equal(caches["k"][:, :, :4], k2[:, :, :4])
    np.testing.assert_array_equal(caches["v"][:, :, :4], v2[:, :, :4])
    # A copy would have zeros there.
    np.testing.assert_array_equal(caches["v"][:, :, 4:], rest)


@both
def test_a_value_is_contiguous_and_converts_to_an_array(engine):
    array = np.asfortranarray(np.float32([[1, 2, 3], [4, 5, 6]]))
    value = engine.OrtValue.ortvalue_from_numpy(array)
    assert list((ctypes.c_float * 6).from_address(value.data_ptr())) == [1, 2, 3, 4, 5, 6]
    np.testing.assert_array_equal(np.asarray(tenon.OrtValue.ortvalue_from_numpy(array)), array)


def test_a_buffer_of_the_wrong_type_is_left_alone(x):
    session, y = tenon.InferenceSession(MODEL), np.int32([7, 7, 7])
    binding = session.io_binding()
    binding.bind_cpu_input("x", x)
    binding.bind_ortvalue_output("y", tenon.OrtValue.ortvalue_from_numpy(y))
    with pytest.raises(tenon.InvalidError, match="is float32, but it is bound to int32"):
        session.run_with_iobinding(binding)
    assert y.tolist() == [7, 7, 7]


@both
def test_calls_that_only_confirm_the_provider(engine, x):
    session = engine.InferenceSession(MODEL, disabled_optimizers=["ConstantFolding"])
    session.set_providers(["CPUExecutionProvider"])
    session.disable_fallback()
    assert session.run(["y"], {"x": x})[0].tolist() == [-1, 2, -3]
