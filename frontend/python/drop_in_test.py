"""Scripts that import onnxruntime, run by `python -m tenon.drop_in`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

GRAPH = """<ir_version: 10, opset_import: ["": 21]>
    g (float[n, 32] file) => (float[n, 32] y) { product = MatMul(file, w) y = Relu(product) }"""
WEIGHTS = np.eye(32, dtype=np.float32)
PROLOGUE = """
import sys
import numpy as np

X = np.linspace(-1, 1, 64, dtype=np.float32).reshape(2, 32)

def infer(path="model.onnx"):
    import onnxruntime
    session = onnxruntime.InferenceSession(path)
    np.testing.assert_allclose(session.run(None, {"file": X})[0], X.clip(0), atol=0.1)
    return type(session).__module__.partition(".")[0]
"""
SEARCH_PATH = [str(Path(each).absolute()) for each in sys.path]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(SEARCH_PATH))
    model = onnx.parser.parse_model(GRAPH)
    model.graph.initializer.append(onnx.numpy_helper.from_array(WEIGHTS, "w"))
    onnx.save(model, "model.onnx")


def python(*arguments, status=0):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout if status == 0 else done.stderr


def drop_in(script, *options):
    Path("script.py").write_text(PROLOGUE + script)
    return python("-m", "tenon.drop_in", *options, "script.py")


def test_a_script_or_a_module_gets_its_arguments_and_its_neighbours():
    Path("app").mkdir()
    Path("app/beside.py").write_text(PROLOGUE)
    Path("app/main.py").write_text("import beside, sys; print(beside.infer(), *sys.argv[1:])")
    assert python("-m", "tenon.drop_in", "app/main.py", "-m", "--capture") == "tenon -m --capture\n"
    Path("tool.py").write_text(PROLOGUE + "print(infer(), __name__, *sys.argv[1:])")
    assert python("-m", "tenon.drop_in", "-m", "tool", "-h") == "tenon __main__ -h\n"
    assert python("tool.py") == "onnxruntime __main__\n"
    assert "no script absent.py" in python("-m", "tenon.drop_in", "absent.py", status=2)


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_workers_run_on_tenon(method):
    script = f"""
if __name__ == "__main__":
    import multiprocessing
    with multiprocessing.get_context("{method}").Pool(1) as pool:
        print(pool.apply(infer))"""
    assert drop_in(script) == "tenon\n"


def test_the_script_is_still_main_after_its_last_line():
    script = """
if __name__ == "__main__":
    import atexit, pickle
    atexit.register(lambda: print(pickle.loads(pickle.dumps(infer))()))"""
    assert drop_in(script, "--") == "tenon\n"


def test_run_async_from_a_thread_that_outlives_the_script():
    script = """
import onnxruntime, threading
session = onnxruntime.InferenceSession("model.onnx")
def later():
    threading.main_thread().join()
    session.run_async(None, {"file": X}, lambda outputs, data, error: print(data, error), "done")
threading.Thread(target=later).start()"""
    assert drop_in(script) == "done \n"


def test_a_python_that_it_starts_runs_on_tenon():
    script = f"""
import subprocess
subprocess.run([sys.executable, "-c", {PROLOGUE + "print(infer())"!r}], check=True)"""
    assert drop_in(script) == "tenon\n"


def test_a_python_without_tenon_keeps_its_own_package():
    Path("other").mkdir()
    Path("other/onnxruntime.py").write_text("owner = 'its own'")
    script = """
import os, subprocess
path = os.environ["PYTHONPATH"].split(":")[0] + ":other"
command = [sys.executable, "-S", "-c", "import onnxruntime; print(onnxruntime.owner)"]
subprocess.run(command, env={"PYTHONPATH": path}, check=True)"""
    assert drop_in(script) == "its own\n"


def test_what_packages_ask_of_the_module():
    drop_in("""
import importlib.metadata, importlib.util, pytest
import onnxruntime as ort
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, NoSuchFile

assert ort.__version__ == importlib.metadata.version("onnxruntime") == "1.32.0"
assert importlib.util.find_spec("onnxruntime")
with pytest.raises(NoSuchFile):
    ort.InferenceSession("absent.onnx")
for kind in InvalidArgument, Fail:
    with pytest.raises(kind):
        ort.InferenceSession("model.onnx").run(None, {"file": X[0]})
assert "libonnxruntime" not in open("/proc/self/maps").read()
assert "pybind11_state" not in open("/proc/self/maps").read()""")


def test_without_the_real_package():
    script = """
import tenon.drop_in
from pathlib import Path
sys.path[:] = [each for each in sys.path if not Path(each, "onnxruntime").exists()]
tenon.drop_in.install()
tenon.drop_in.install()
import importlib.metadata, importlib.util, onnxruntime.capi._pybind_state
print(infer(), importlib.metadata.version("onnxruntime"))
print(importlib.util.find_spec("onnxruntime.quantization"))"""
    assert python("-c", PROLOGUE + script) == "tenon 1.32.0\nNone\n"


def test_it_is_too_late_once_the_real_package_is_imported():
    script = "import tenon.drop_in, onnxruntime; tenon.drop_in.install()"
    assert "already imported" in python("-c", script, status=1)


def test_the_real_package_calibrates_on_tenon_and_quantises():
    script = """
from onnxruntime import quantization

class Reader(quantization.CalibrationDataReader):
    feeds = iter([{"file": X}])
    def get_next(self):
        return next(self.feeds, None)

quantization.quantize_static("model.onnx", "static.onnx", Reader())
print(infer("static.onnx"))

from onnxruntime.capi._pybind_state import quantize_matmul_bnb4
codes, scales = np.zeros(32, np.uint8), np.zeros(1, np.float32)
quantize_matmul_bnb4(codes, 3 * X, scales, 64, 1, 2, 32)
print(scales, infer())"""
    assert drop_in(script, "--capture", "inputs") == "tenon\n[3.] tenon\n"
    assert len(list(Path("inputs").iterdir())) == 3


def test_the_real_package_writes_an_optimised_model_that_tenon_loads():
    script = """
import onnx, onnxruntime
options = onnxruntime.SessionOptions()
options.optimized_model_filepath = "saved.onnx"
onnxruntime.InferenceSession("conv.onnx", options)
onnxruntime.InferenceSession("saved.onnx")
print(*(node.op_type for node in onnx.load("saved.onnx").graph.node))"""
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 21]>
        g (float[1, 32, 4, 4] x) => (float[1, 32, 4, 4] y) { c = Conv(x, w) y = Relu(c) }""")
    model.graph.initializer.append(onnx.numpy_helper.from_array(WEIGHTS[..., None, None], "w"))
    onnx.save(model, "conv.onnx")
    assert drop_in(script) == "FusedConv\n"


def test_capture_saves_the_first_inputs_of_each_session():
    script = """
import onnxruntime
for rows in 1, 2:
    session = onnxruntime.InferenceSession("model.onnx")
    session.run(None, {"file": X[:rows]})
    session.run(None, {"file": -X})"""
    drop_in(script, "--capture", "inputs")
    saved = {each.name: np.load(each)["file"] for each in Path("inputs").iterdir()}
    assert {name: each.shape[0] for name, each in saved.items()} == {
        "model.npz": 1,
        "model-2.npz": 2,
    }
    assert saved["model.npz"][0, 0] == -1
