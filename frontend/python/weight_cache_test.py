"""A weight cache changes no result, whatever has happened to its files or the model's."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import tenon
from frontend.python.tiny_decoders import FORMS, check_logits

HEADER = '<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 4, "com.microsoft": 1]>'
# Whole numbers keep every sum exact.
X = np.arange(3 * 256, dtype=np.float32).reshape(3, 256) % 2
DENSE = "g (float[n, 256] x) => (y) { y = MatMul(x, w) }"


def whole(*shape, seed=0):
    return np.random.default_rng(seed).integers(-4099, 4099, shape).astype(np.float32)


def make(graph, **weights):
    model = onnx.parser.parse_model(HEADER + graph)
    onnx.helper.set_model_props(model, {"author": "test"})
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in weights.items())
    return model


def export(path, seed=0, external=True):
    """Writes DENSE over the files that are there, and returns its output for X."""
    weights = whole(256, 512, seed=seed)
    model = make(DENSE, w=weights)
    if external:
        path.with_suffix(".data").write_bytes(weights.tobytes())
        onnx.external_data_helper.set_external_data(model.graph.initializer[0], f"{path.stem}.data")
        model.graph.initializer[0].ClearField("raw_data")
    path.write_bytes(model.SerializeToString())
    return X @ weights


def load(model, cache, **options):
    return tenon.InferenceSession(model, tenon.SessionOptions(weight_cache=cache, **options))


def answer(model, cache):
    return load(model, cache).run(None, {"x": X})[0]


def versions(cache):
    return {each: each.stat().st_ctime_ns for each in cache.glob("*.weights")}


def mapped_kilobytes(cache):
    """Of the cache's files, which this process has read through a mapping."""
    total, is_entry = 0, False
    for words in map(str.split, Path("/proc/self/smaps").read_text().splitlines()):
        if not words[0].endswith(":"):
            is_entry = words[-1].startswith(str(cache))
        elif is_entry and words[0] == "Rss:":
            total += int(words[1])
    return total


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache" / "tenon"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.onnx"


RNG = np.random.default_rng(0)
KINDS = {
    "joined layers with an activation": make(
        """g (float[n, 256] x) => (a, b, c) {
            p = MatMul(x, u) a = Gelu(p) b = MatMul(x, v) c = Gemm<transB = 1>(x, v) }""",
        u=whole(256, 40),
        v=whole(256, 256, seed=1),
    ),
    "weights of one shape": make(
        "g (float[n, 256] x) => (y) { a = MatMul(x, u) b = MatMul(a, v) y = MatMul(b, u) }",
        u=whole(256, 256),
        v=whole(256, 256, seed=1),
    ),
    "convolutions": make(
        """g (float[n, 256] x) => (y) <int64[4] shape = {1, 16, 6, 8}> {
            a = Reshape(x, shape) b = Conv<pads = [1, 1, 1, 1]>(a, w) y = ConvTranspose(b, w) }""",
        w=RNG.standard_normal((16, 16, 3, 3), np.float32),
    ),
    "integers": make(
        """g (float[n, 256] x) => (y) {
            q, scale, zero = DynamicQuantizeLinear(x) y = MatMulInteger(q, w, zero) }""",
        w=whole(256, 24).astype(np.int8),
    ),
    "blocks": make(
        """g (float[n, 256] x) => (y) {
            y = com.microsoft.MatMulNBits<K = 256, N = 24, bits = 4, block_size = 32>(x, w, s) }""",
        w=RNG.integers(0, 256, (24, 8, 16), np.uint8),
        s=whole(24, 8),
    ),
    "half bytes": make(
        "g (float[n, 256] x) => (y) { s = ReduceMax<keepdims = 0>(x) y = DequantizeLinear(q, s) }",
        q=np.array([-8, 7, 1], onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.INT4)),
    ),
    "a recurrence": make(
        """g (float[n, 256] x) => (y) <int64[1] axes = {1}> {
            a = Unsqueeze(x, axes) y = GRU<hidden_size = 4>(a, w, r) }""",
        w=whole(1, 12, 256) / 1e5,
        r=whole(1, 12, 4) / 1e4,
    ),
    "a body that captures weights": make(
        """g (float[n, 256] x) => (y) <int64 trips = {2}> {
            y = Loop(trips, , x) <body = b (int64 i, bool c, float[n, 256] s) => (c, t) {
                t = MatMul(s, w) }> }""",
        w=whole(256, 256),
    ),
    "strings": make(
        """g (float[n, 256] x) => (y, z) <string[2] words = {"", "tenon"}> {
            i = Cast<to = 7>(x) y = Gather(words, i)
            z = ai.onnx.ml.LabelEncoder<keys_int64s = [1], values_strings = ["one"]>(i) }"""
    ),
    "empty constants, a default and a constant output": make(
        """g (float[n, 256] x, float[256] d) => (y, a, b, w) { s = Add(x, d) y = MatMul(s, w) }""",
        a=whole(0, 3),
        b=whole(0, 5),
        d=whole(256),
        w=whole(256, 8),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_session_is_as_without_the_cache(kind, cache):
    model = KINDS[kind].SerializeToString()
    plain, cold = load(model, None), load(model, cache, intra_op_num_threads=1)
    written = versions(cache)
    warm = load(model, cache, intra_op_num_threads=2)
    assert len(written) == 1 and versions(cache) == written
    for session in cold, warm:
        for ask in "get_inputs", "get_outputs", "get_overridable_initializers", "get_modelmeta":
            assert getattr(session, ask)() == getattr(plain, ask)()
        outputs = zip(session.run(None, {"x": X}), plain.run(None, {"x": X}), strict=True)
        for actual, expected in outputs:
            np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("form", ["plain", "grouped"])
def test_a_decoder_has_an_entry_of_its_own(form, cache, tmp_path):
    path = FORMS[form].save(tmp_path)
    load(path / "model.onnx", cache)
    for _ in range(2):
        decoder = tenon.Decoder(path, tenon.SessionOptions(weight_cache=cache))
        check_logits(decoder, FORMS[form], [3, 14, 15], 5)
    assert len(versions(cache)) == 2


def test_an_error_names_the_node_as_it_was_written(cache):
    graph = "g (float[n, 256] x, float[m] b) => (y) { p = MatMul(x, w) [sum] y = Add(p, b) }"
    model = make(graph, w=whole(256, 8)).SerializeToString()
    with pytest.raises(tenon.Error, match=r'node "sum" \(Add'):
        load(model, cache).run(None, {"x": X, "b": whole(5)})


def test_only_what_a_run_reads_takes_memory(cache):
    table, weights = whole(16384, 256) % 2 * 4099, whole(256, 8192) % 8 + 1 / 4096
    graph = "g (int64[n] i) => (y) { x = Gather(table, i) y = MatMul(x, w) }"
    session = load(make(graph, table=table, w=weights).SerializeToString(), cache)
    # A page may be huge. The entry has 16 MB of the table, and twice 8 of the matrix.
    assert mapped_kilobytes(cache) < 5 * 1024
    (output,) = session.run(None, {"i": np.array([9000])})
    np.testing.assert_allclose(output, table[[9000]] @ weights, rtol=1e-5)
    assert 8 * 1024 <= mapped_kilobytes(cache) < 16 * 1024


def test_a_session_outlasts_its_files(path, cache):
    expected = export(path)
    session = load(path, cache)
    shutil.rmtree(cache)
    path.with_suffix(".data").write_bytes(b"")
    np.testing.assert_array_equal(session.run(None, {"x": X})[0], expected)


def test_copies_and_touched_files_are_still_valid(path, cache):
    expected = export(path)
    load(path, cache)
    copy = shutil.copytree(cache, path.parent / "copy")
    written = versions(copy)
    export(path)
    np.testing.assert_array_equal(answer(path, copy), expected)
    assert versions(copy) == written


@pytest.mark.parametrize("form", ["external data", "one file", "bytes", "bytes and external data"])
def test_a_model_that_is_exported_again_gets_its_new_weights(form, path, cache):
    options = tenon.SessionOptions(weight_cache=cache)
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(path.parent)
    )
    for seed in 0, 1, 1, 2:
        expected = export(path, seed, external="external" in form)
        for file in path.parent.glob("model.*"):
            os.utime(file, (0, 0))
        session = tenon.InferenceSession(path.read_bytes() if "bytes" in form else path, options)
        np.testing.assert_array_equal(session.run(None, {"x": X})[0], expected)
    assert len(versions(cache)) == (3 if form == "bytes" else 1)


@pytest.mark.parametrize("folder", [None, "/dev/shm"])
def test_a_write_through_a_mapping_in_use_gives_the_new_weights(folder, cache):
    with tempfile.TemporaryDirectory(dir=folder) as name:
        path = Path(name) / "model.onnx"
        export(path)
        weights = np.memmap(path.with_suffix(".data"), np.float32, "r+", shape=(256, 512))
        for seed in (1, 2, 3):
            weights[:] = whole(256, 512, seed=seed)
            for _ in range(2):
                np.testing.assert_array_equal(answer(path, cache), X @ weights)


def test_a_link_that_is_pointed_elsewhere_gets_the_new_weights(path, cache):
    data = path.with_suffix(".data")
    expected = []
    for seed in 0, 1:
        expected.append(export(path, seed))
        os.utime(data.rename(path.parent / f"blob{seed}"), (0, 0))
    for seed in 0, 1, 0:
        data.symlink_to(f"blob{seed}")
        np.testing.assert_array_equal(answer(path, cache), expected[seed])
        data.unlink()


@pytest.mark.parametrize("private", [None, "model.onnx", "model.data", ".", "bytes"])
def test_an_entry_is_as_private_as_its_model(private, cache, request):
    umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(umask))
    # Unlike `tmp_path`, it lies in no private folder.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        path = Path(name, "model.onnx")
        path.parent.chmod(0o755)
        export(path, external=private != "bytes")
        if private not in (None, "bytes"):
            (path.parent / private).chmod(0o750)
        load(path.read_bytes() if private == "bytes" else path, cache)
    (entry,) = versions(cache)
    assert entry.stat().st_mode & 0o777 == (0o600 if private else 0o644)


def test_a_missing_file_is_an_error_despite_its_entry(path, cache):
    export(path)
    load(path, cache)
    path.with_suffix(".data").unlink()
    with pytest.raises(tenon.Error, match="external data: cannot read"):
        load(path, cache)
    assert not list(cache.glob("*.partial"))


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 0x40]) + data[at:][1:]


DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "one byte short": lambda data: data[:-1],
    "longer": lambda data: data + b"\0",
    "zeroed": lambda data: bytes(len(data)),
    "a constant": lambda data: flip(data, 1003),
    "a packed weight": lambda data: flip(data, len(data) * 3 // 4),
    "the index": lambda data: flip(data, -100),
    **{f"the footer at {at}": lambda data, at=at: flip(data, at) for at in range(-48, 0, 7)},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_rebuilt(damage, path, cache):
    expected = export(path)
    load(path, cache)
    (entry,) = versions(cache)
    before, damaged = entry.stat(), DAMAGE[damage](entry.read_bytes())
    entry.write_bytes(damaged)
    os.utime(entry, ns=(before.st_atime_ns, before.st_mtime_ns))
    np.testing.assert_array_equal(answer(path, cache), expected)
    assert entry.read_bytes() != damaged


def test_an_entry_under_another_name_is_rebuilt(path, cache):
    export(other := path.with_stem("other"), seed=1)
    load(other, cache)
    (foreign,) = versions(cache)
    expected = export(path)
    load(path, cache)
    (own,) = versions(cache).keys() - {foreign}
    foreign.replace(own)
    np.testing.assert_array_equal(answer(path, cache), expected)


def test_options_that_change_the_program_have_entries_of_their_own(cache):
    model = make("g (float[n, 256] x) => (y) { p = MatMul(x, w) y = Relu(p) }", w=whole(256, 8))
    model = model.SerializeToString()
    load(model, cache)
    assert load(model, cache, extra_outputs=["p"]).get_outputs()[-1].name == "p"
    fixed = tenon.SessionOptions(weight_cache=cache)
    fixed.add_free_dimension_override_by_name("n", 3)
    assert tenon.InferenceSession(model, fixed).get_inputs()[0].shape == [3, 256]
    load(model, cache, graph_optimization_level=tenon.GraphOptimizationLevel.ORT_DISABLE_ALL)
    load(model, cache, limits={"run_milliseconds": 1000}, enable_cpu_mem_arena=False)
    assert len(versions(cache)) == 4
    with pytest.raises(tenon.Error, match="limit `rank`"):
        load(model, cache, limits={"rank": 1})


RUN = """import sys, numpy, tenon
x = numpy.arange(3 * 256, dtype=numpy.float32).reshape(3, 256) % 2
sys.stdout.buffer.write(tenon.InferenceSession(sys.argv[1]).run(None, {"x": x})[0])"""


def test_the_variable_names_a_cache_that_serves_any_instruction_set(path, cache):
    expected = export(path)
    load(path, cache)
    for folder in cache, path.parent / "new":
        variables = os.environ | {"TENON_WEIGHT_CACHE": str(folder), "TENON_ISA": "sse2"}
        output = subprocess.check_output([sys.executable, "-c", RUN, path], env=variables)
        assert output == expected.tobytes() and versions(folder)


def test_processes_that_start_at_once_share_one_entry(path, cache):
    expected = export(path)
    context = multiprocessing.get_context("fork")
    start, results = context.Barrier(4), context.SimpleQueue()

    def work():
        start.wait()
        right = np.array_equal(answer(path, cache), expected)
        results.put((right, versions(cache)))

    workers = [context.Process(target=work) for _ in range(start.parties)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
        assert worker.exitcode == 0
    assert [results.get() for _ in workers] == [(True, versions(cache))] * len(workers)
    assert sorted(each.suffix for each in cache.iterdir()) == [".receipt", ".weights"]


def test_what_a_killed_writer_left_is_replaced(path, cache):
    expected = export(path)
    load(path, cache)
    (entry,) = versions(cache)
    entry.rename(entry.with_suffix(".partial"))
    np.testing.assert_array_equal(answer(path, cache), expected)
    assert sorted(each.suffix for each in cache.iterdir()) == [".receipt", ".weights"]


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("model.onnx/cache", "weight cache: cannot create .*model.onnx/cache: Not a directory"),
        (
            "/proc",
            "weight cache: cannot write /proc/.*; there is no valid entry: cannot read /proc/",
        ),
        ("a\0b", "weight cache: a path cannot hold a null character"),
    ],
)
def test_a_folder_that_cannot_be_written(folder, message, path):
    export(path)
    with pytest.raises(tenon.Error, match=message):
        load(path, path.parent / folder)


def test_a_full_disk_leaves_no_entry(path, cache):
    export(path)
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))\n"
    variables = os.environ | {"TENON_WEIGHT_CACHE": str(cache)}
    command = [sys.executable, "-c", limit + RUN, path]
    result = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert "weight cache: cannot write" in result.stderr and "File too large" in result.stderr
    assert [each.suffix for each in cache.iterdir()] == [".receipt"]


def test_the_option_must_be_a_path():
    with pytest.raises(tenon.Error, match="weight_cache must be a folder's path, not True"):
        load(make(DENSE, w=whole(256, 1)).SerializeToString(), True)
