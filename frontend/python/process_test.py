"""Stopping a run, giving memory back, running after a fork, and exiting during a run."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest

import tenon

HEADER = '<ir_version: 10, opset_import: ["": 21]>'
# Its body has no step at all.
LOOP = """g (int64 trips, float x) => (float y) {
    y = Loop(trips, , x) <body = b (int64 i, bool c, float a) => (bool c, float a) {}> }"""
ENDLESS = {"trips": np.array(2**62), "x": np.array(1, np.float32)}
SHORT = ENDLESS | {"trips": np.array(2)}


def load(graph, **options):
    model = onnx.parser.parse_model(HEADER + graph).SerializeToString()
    return tenon.InferenceSession(model, tenon.SessionOptions(**options))


def test_another_thread_terminates_a_run():
    session, options = load(LOOP), tenon.RunOptions()
    threading.Timer(0.05, setattr, [options, "terminate", True]).start()
    with pytest.raises(tenon.Error, match="terminate is set"):
        session.run(None, ENDLESS, options)
    options.terminate = False
    assert session.run(None, SHORT, options) == [1]


def test_ctrl_c_stops_a_run():
    session = load(LOOP)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        session.run(None, ENDLESS)
    assert session.run(None, SHORT) == [1]


@pytest.mark.parametrize("keeps", [False, True])
def test_results_outlast_the_memory_that_is_given_back(keeps):
    graph = """g (float[n] x) => (float[n] y, float[n] z) <int64 trips = {2}> {
        a = Add(x, x) b = Mul(a, x) z = Add(a, b)
        y = Loop(trips, , b) <body = h (int64 i, bool c, float[n] s) => (bool c, float[n] u) {
            t = Add(s, a) u = Sub(t, x) }> }"""
    session = load(graph, enable_cpu_mem_arena=keeps)
    requests = [(400_000, None), (400_000, ["z"]), *[(3, ["y"])] * 300, *[(5, None)] * 40] * 2

    def run(request):
        size, names = request
        x = np.arange(size, dtype=np.float32) % 7
        return session.run(names, {"x": x}), 2 * x * x + 2 * x

    with ThreadPoolExecutor(4) as callers:
        results = [*callers.map(run, requests[:2] * 4), *map(run, requests)]
    assert all((each == expected).all() for outputs, expected in results for each in outputs)


def test_a_child_runs_and_frees_sessions_that_its_parent_is_running():
    graph = "g (float[n, n] x) => (float[n, n] y) { y = MatMul(x, x) }"
    sessions = [load(graph, intra_op_num_threads=3) for _ in range(2)]
    feed, done = {"x": np.ones((200, 200), np.float32)}, threading.Event()

    def keep_running():
        while not done.is_set():
            sessions[0].run(None, feed)

    def child():
        assert (sessions[0].run(None, feed)[0] == 200).all()
        assert len(list(Path("/proc/self/task").iterdir())) == 3
        sessions.clear()

    busy = threading.Thread(target=keep_running)
    busy.start()
    try:
        for _ in range(20):
            process = multiprocessing.get_context("fork").Process(target=child)
            process.start()
            process.join()
            assert process.exitcode == 0
    finally:
        done.set()
        busy.join()


# Few texts lead this pattern through the same states, so RE2 keeps adding to its automaton.
REGEX = 'g (string[n] x) => (y) { y = RegexFullMatch<pattern = "[ab]*a[ab]{20}">(x) }'
TEXTS = ["".join(each) for each in np.random.default_rng(0).choice(["a", "b"], (300, 60))]


@pytest.mark.parametrize(
    ("graph", "x"),
    [
        ("g (float[n] x) => (y) { y = RandomNormalLike(x) }", np.zeros(100_000, np.float32)),
        (REGEX, np.array(TEXTS, object)),
    ],
    ids=["random", "regex"],
)
def test_a_child_gets_no_lock_that_a_kernel_held(graph, x):
    session, done = load(graph, intra_op_num_threads=1), threading.Event()

    def keep_running():
        while not done.is_set():
            session.run(None, {"x": x})

    def child():
        signal.alarm(60)  # Ends it if it hangs.
        session.run(None, {"x": x})

    busy = [threading.Thread(target=keep_running) for _ in range(2)]
    for thread in busy:
        thread.start()
    try:
        for _ in range(10):
            process = multiprocessing.get_context("fork").Process(target=child)
            process.start()
            process.join()
            assert process.exitcode == 0
    finally:
        done.set()
        for thread in busy:
            thread.join()


# Its last object is freed once the interpreter is past the point where threads may go on, and
# then lets go of the GIL for longer than a run goes without asking for it.
DAEMON = """
import sys, threading, time, types
import numpy as np, tenon

class Lingers:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)

model = sys.stdin.buffer.read()
session, started = tenon.InferenceSession(model), threading.Event()
feed = lambda trips: {{"trips": np.array(trips), "x": np.array(1, np.float32)}}

def serve():
    while True:
        started.set()
        {work}

sys.modules["lingering"] = types.ModuleType("lingering")
sys.modules["lingering"].last = Lingers()
threading.Thread(target=serve, daemon=True).start()
started.wait()
time.sleep(0.05)
sys.exit(7)
"""


@pytest.mark.parametrize(
    "work",
    [
        "session.run(None, feed(1000))",
        "session.run(None, feed(2**62))",
        "tenon.InferenceSession(model)",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_works(work):
    done = subprocess.run(
        [sys.executable, "-c", DAEMON.format(work=work)],
        input=onnx.parser.parse_model(HEADER + LOOP).SerializeToString(),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (7, b"")


def test_a_limit_ends_a_run():
    session = load(LOOP, limits={"run_milliseconds": 200})
    with pytest.raises(tenon.Error, match="limit `run_milliseconds` of 200"):
        session.run(None, ENDLESS)
    with pytest.raises(tenon.InvalidError, match="there is no limit `seconds`"):
        load(LOOP, limits={"seconds": 1})


def test_bytes_read_no_file_unless_a_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = onnx.parser.parse_model(HEADER + "g () => (w) {}")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.arange(999), "w"))
    onnx.save(model, "model.onnx", save_as_external_data=True, location="data")
    data, options = Path("model.onnx").read_bytes(), tenon.SessionOptions()
    with pytest.raises(tenon.InvalidError, match="name the folder"):
        tenon.InferenceSession(data, options)
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", ".")
    assert tenon.InferenceSession(data, options).run(None, {})[0][-1] == 998
