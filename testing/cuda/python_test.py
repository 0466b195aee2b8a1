"""The Python package on the CUDA emulator: sessions, failures, and tensors that stay on the GPU."""

import gc
import importlib.util
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import onnx
import pytest

spec = importlib.util.spec_from_file_location("tenon._core", "testing/cuda/_core.so")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])

import tenon  # noqa: E402
from tenon import _core  # noqa: E402

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
CHAIN = "g (float[n, 4] x) => (float[n, 4] y) { a = Neg(x) b = Exp(a) c = Add(b, x) y = Abs(c) }"


def load(graph, providers=(CUDA,), options=None):
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": 21]> {graph}')
    return tenon.InferenceSession(model.SerializeToString(), options, providers=list(providers))


def chain(x):
    return np.abs(np.exp(-x) + x)


def rows(count, seed=0):
    return np.random.default_rng(seed).standard_normal((count, 4), np.float32)


def test_providers():
    assert tenon.get_available_providers() == [CUDA, CPU]
    assert load(CHAIN, []).get_providers() == [CPU]
    session = load(CHAIN, [(CUDA, {"use_tf32": 1, "device_id": 0})])
    assert session.get_provider_options() == {CUDA: {"use_tf32": "1"}}
    with pytest.raises(tenon.UnsupportedError, match="CUDA_VISIBLE_DEVICES"):
        load(CHAIN, [(CUDA, {"device_id": 1})])


def test_naming_the_cpu_too_allows_fallback():
    graph = "g (float[2, 2] x) => (y) { y = Det(x) }"
    with pytest.raises(tenon.UnsupportedError, match="no cuda kernel for Det"):
        load(graph)
    with pytest.warns(UserWarning, match="run on the CPU"):
        session = load(graph, [CUDA, CPU])
    assert session.run(None, {"x": np.float32([[2, 0], [0, 3]])}) == [6]
    options = tenon.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    with pytest.raises(tenon.UnsupportedError, match="no cuda kernel for Det"):
        load(graph, [CUDA, CPU], options)


def test_shapes_that_repeat_and_change_on_many_threads():
    session = load(CHAIN)

    def work(seed):
        for turn, count in enumerate([3, 3, 3, 3, 900, 900, 900, 3, 0, 3, 3, 3]):
            x = rows(count, 100 * seed + turn)
            np.testing.assert_allclose(session.run(None, {"x": x})[0], chain(x), rtol=1e-5)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (
            "g (float[4, 4] x, int64 k) => (y) { a = CumSum(x, k) y = Neg(a) }",
            lambda x, k: -x.cumsum(k),
        ),
        (
            "g (float[4, 4] x, int64 k) => (y) { a = Trilu(x, k) y = Neg(a) }",
            lambda x, k: -np.triu(x, k),
        ),
        (
            "g (float[4, 4] x, int64 k) => (y) { a = ReduceSum<keepdims=0>(x, k) y = Neg(a) }",
            lambda x, k: -x.sum(k),
        ),
        ("g (float[4, 4] x, int64 k) => (y) { a = Gather(x, k) y = Neg(a) }", lambda x, k: -x[k]),
    ],
)
def test_a_replay_sees_new_values_from_the_host(graph, expected):
    session, x = load(graph), rows(4)
    for k in [0, 0, 0, 1, 1, 1, 0]:
        (y,) = session.run(None, {"x": x, "k": np.array(k)})
        np.testing.assert_allclose(y, expected(x, k), atol=1e-6)


def test_a_replay_sees_a_value_that_the_host_computes_after_planning():
    session = load("""g (float[4, 4] x, int64 n) => (y, r) <int64 zero = {0}, int64 one = {1}> {
        k = Add(n, one)
        a = Neg(x)
        b = Trilu(a, k)
        y = Neg(b)
        r = Range(zero, k, one)
    }""")
    for n in [0, 0, 0, 0, 2]:
        y, _ = session.run(None, {"x": rows(4), "n": np.array(n)})
        assert np.array_equal(y, np.triu(rows(4), n + 1))


def test_a_bad_index_fails_the_run_and_no_later_one():
    session = load("g (float[3, 4] x, int64[1, 2] i) => (y) { a = Gather(x, i) y = Neg(a) }")
    x = rows(3)
    for _ in range(3):
        with pytest.raises(tenon.InvalidError, match="Gather: index 7 is out of range"):
            session.run(None, {"x": x, "i": np.array([[0, 7]])})
        assert np.array_equal(
            session.run(None, {"x": x, "i": np.array([[2, -3]])})[0], -x[None, [2, 0]]
        )


def test_running_out_of_memory_leaves_the_session_usable():
    session = load("g (float[1] x, int64[1] n) => (y) { a = Expand(x, n) y = ReduceSum(a) }")
    for _ in range(2):
        assert session.run(None, {"x": np.float32([2]), "n": np.array([5])}) == [10]
        with pytest.raises(tenon.Error, match="the GPU is out of memory"):
            session.run(None, {"x": np.float32([2]), "n": np.array([2**40])})


def test_outputs_on_the_gpu_count_against_the_limit_of_memory():
    options = tenon.SessionOptions(limits={"run_bytes": 100_000})
    session = load("g (float[1] x, int64[1] n) => (y) { y = Expand(x, n) }", options=options)
    binding = session.io_binding()
    binding.bind_cpu_input("x", np.float32([2]))
    binding.bind_output("y", "cuda")
    binding.bind_cpu_input("n", np.array([20_000]))
    session.run_with_iobinding(binding)
    binding.bind_cpu_input("n", np.array([30_000]))
    with pytest.raises(tenon.Error, match="limit `run_bytes`"):
        session.run_with_iobinding(binding)


def test_an_output_stays_on_the_gpu_and_goes_back_in_through_dlpack():
    session, x = load(CHAIN), rows(5)
    binding = session.io_binding()
    binding.bind_ortvalue_input("x", tenon.OrtValue.ortvalue_from_numpy(x, "cuda"))
    binding.bind_output("y", "cuda")
    session.run_with_iobinding(binding)
    (y,) = binding.get_outputs()
    assert (y.device_name(), y.shape(), y.__dlpack_device__()) == ("cuda", [5, 4], (2, 0))

    class Foreign:
        __dlpack__, __dlpack_device__ = y.__dlpack__, y.__dlpack_device__

    np.testing.assert_allclose(session.run(None, {"x": Foreign()})[0], chain(chain(x)), rtol=1e-5)
    shared = tenon.OrtValue.from_dlpack(y)
    assert shared.data_ptr() == y.data_ptr()
    del session, binding, y, Foreign
    gc.collect()
    np.testing.assert_allclose(shared.numpy(), chain(x), rtol=1e-5)


def test_outputs_go_where_they_are_bound():
    session = load("g (float[n, 4] x) => (a, b, c) { a = Neg(x) b = Abs(x) c = Shape(x) }")
    x = tenon.OrtValue.ortvalue_from_numpy(rows(2), "cuda")
    a = tenon.OrtValue.ortvalue_from_shape_and_type([2, 4], np.float32, "cuda")
    b = np.zeros((2, 4), np.float32)
    binding = session.io_binding()
    binding.bind_input("x", "cuda", 0, np.float32, [2, 4], x.data_ptr())
    binding.bind_output("a", "cuda", 0, np.float32, [2, 4], a.data_ptr())
    binding.bind_ortvalue_output("b", tenon.OrtValue.ortvalue_from_numpy(b))
    binding.bind_output("c", "cuda")
    for seed in range(3):
        x.update_inplace(rows(2, seed))
        session.run_with_iobinding(binding)
        assert np.array_equal(a.numpy(), -rows(2, seed))
        assert np.array_equal(b, abs(rows(2, seed)))
    assert [each.device_name() for each in binding.get_outputs()] == ["cuda", "cpu", "cuda"]
    assert binding.copy_outputs_to_cpu()[2].tolist() == [2, 4]


def zeros(shape, place="cuda", dtype=np.float32):
    return tenon.OrtValue.ortvalue_from_shape_and_type(shape, dtype, place)


@pytest.mark.parametrize("provider", [CUDA, CPU])
@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("a = Neg(x) b = Abs(x)", lambda x: (-x, abs(x))),
        ("a = Neg(x) b = Identity(a)", lambda x: (-x, -x)),
        ("a = Identity(x) b = Neg(x)", lambda x: (x, -x)),
        ("a = Neg(x) b = Shape(x)", lambda x: (-x, np.int64(x.shape))),
    ],
)
@pytest.mark.parametrize(
    "places", list(itertools.product(["cpu", "cuda", "new", None], repeat=2))[:-1]
)
def test_any_mix_of_places(provider, nodes, expected, places):
    session = load(f"g (float[n, 4] x) => (a, b) {{ {nodes} }}", [provider])
    binding = session.io_binding()
    for name, place, like in zip("ab", places, expected(rows(2)), strict=True):
        if place == "new":
            binding.bind_output(name, "cuda")
        elif place:
            binding.bind_ortvalue_output(name, zeros(like.shape, place, like.dtype))
    for seed in range(2):
        binding.bind_cpu_input("x", x := rows(2, seed))
        session.run_with_iobinding(binding)
        wanted = [pair for pair in zip(places, expected(x), strict=True) if pair[0]]
        for output, (place, array) in zip(binding.get_outputs(), wanted, strict=True):
            assert output.device_name() == place.replace("new", "cuda")
            assert np.array_equal(output.numpy(), array)


@pytest.mark.parametrize("shift", [0, 4, 64])
def test_a_buffer_on_the_gpu_may_be_misaligned_or_overlap_the_input(shift):
    session = load("g (float[n, 4] x) => (a, b) { a = Neg(x) b = Identity(x) }")
    block, b = tenon.OrtValue.ortvalue_from_numpy(rows(12), "cuda"), zeros([8, 4])
    binding = session.io_binding()
    binding.bind_input("x", "cuda", 0, np.float32, [8, 4], block.data_ptr())
    binding.bind_output("a", "cuda", 0, np.float32, [8, 4], block.data_ptr() + shift)
    binding.bind_ortvalue_output("b", b)
    session.run_with_iobinding(binding)
    expected = rows(12).ravel()
    expected[shift // 4 :][:32] = -rows(12)[:8].ravel()
    assert np.array_equal(block.numpy().ravel(), expected)
    assert np.array_equal(b.numpy(), rows(12)[:8])


def test_two_outputs_may_not_share_a_buffer_on_the_gpu():
    session, y = load("g (float[n, 4] x) => (a, b) { a = Neg(x) b = Abs(x) }"), zeros([2, 4])
    binding = session.io_binding()
    binding.bind_cpu_input("x", rows(2))
    for name in "ab":
        binding.bind_ortvalue_output(name, y)
    with pytest.raises(tenon.InvalidError, match="overlaps that of another output"):
        session.run_with_iobinding(binding)


@pytest.mark.parametrize("exports", [False, True])
def test_exported_memory_is_not_reused_until_the_gpu_has_been_waited_for(exports):
    session = load(CHAIN)
    binding = session.io_binding()
    binding.bind_cpu_input("x", rows(2))
    binding.bind_output("y", "cuda")

    def run():
        session.run_with_iobinding(binding)
        return binding.get_outputs()[0].data_ptr()

    first = run()
    if exports:
        binding.get_outputs()[0].__dlpack__()
    assert (first in [run() for _ in range(3)]) != exports


def test_dropped_exports_do_not_pile_up():
    # Together they are more than the emulator's memory.
    for _ in range(17):
        _core.gpu_export(_core.gpu_allocate(onnx.TensorProto.UINT8, [2**28]))


@pytest.mark.parametrize("provider", [CUDA, CPU])
@pytest.mark.parametrize("place", ["cuda", "cpu"])
def test_no_output_is_written_if_one_on_the_gpu_has_the_wrong_shape(provider, place):
    session = load("g (float[n, 4] x) => (a, b) { a = Neg(x) b = Abs(x) }", [provider])
    a, b = zeros([2, 4], place), zeros([3, 4])
    binding = session.io_binding()
    binding.bind_cpu_input("x", rows(2))
    binding.bind_ortvalue_output("a", a)
    binding.bind_ortvalue_output("b", b)
    with pytest.raises(tenon.InvalidError, match=r"bound to float32\(3, 4\)"):
        session.run_with_iobinding(binding)
    assert not a.numpy().any()
    assert not b.numpy().any()


@pytest.mark.parametrize("method", ["synchronize_inputs", "synchronize_outputs"])
@pytest.mark.parametrize(
    ("provider", "place", "waits"), [(CUDA, "cpu", 1), (CPU, "cuda", 1), (CPU, "cpu", 0)]
)
def test_a_binding_waits_for_the_gpu_if_it_uses_it(method, provider, place, waits):
    binding = load(CHAIN, [provider]).io_binding()
    binding.bind_output("y", place)
    with mock.patch.object(_core, "gpu_synchronize", wraps=_core.gpu_synchronize) as spy:
        getattr(binding, method)()
    assert spy.call_count == waits


def test_a_session_on_the_cpu_refuses_a_tensor_on_the_gpu():
    with pytest.raises(tenon.InvalidError, match="runs on the CPU"):
        load(CHAIN, [CPU]).run(None, {"x": tenon.OrtValue.ortvalue_from_numpy(rows(1), "cuda")})


def test_a_session_on_the_cpu_refuses_a_sequence_with_a_tensor_on_the_gpu():
    session = load("g (seq(float[n, 4]) x) => (y) { y = ConcatFromSequence<axis = 0>(x) }", [CPU])
    with pytest.raises(tenon.InvalidError, match="runs on the CPU"):
        session.run(None, {"x": [rows(1), tenon.OrtValue.ortvalue_from_numpy(rows(1), "cuda")]})
