"""Names stay text wherever they are shown, and files are taken as people have them."""

import io
import json
import os
import pickle
import re
import resource
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest

from testing.cases import tenon
from testing.safety import models

TENON = Path(os.environ["TENON"]).absolute()
ATTACK = '\x1b[2J\x07\r\u009b\u202e"];}\\\nFORGED */ &lt;'
NEGATE = "g (float[n] x) => (float[n] y) { y = Neg(x) }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hostile_model(fault):
    model = models.parse(NEGATE)
    graph, node = model.graph, model.graph.node[0]
    graph.input[0].name = node.input[0] = f"x{ATTACK}"
    graph.output[0].name = node.output[0] = f"../y{ATTACK}"
    node.name = model.producer_name = graph.input[0].type.tensor_type.shape.dim[0].dim_param = (
        ATTACK
    )
    model.opset_import.add(domain=ATTACK, version=1)
    match fault:
        case "operator":
            node.op_type = ATTACK
        case "attribute":
            node.attribute.add(name=ATTACK, type=onnx.AttributeProto.INT)
        case "input":
            node.input[0] = ATTACK
        case "type":
            graph.output[0].type.tensor_type.elem_type = onnx.TensorProto.BOOL
    return model


@pytest.mark.parametrize("fault", [None, "operator", "attribute", "input", "type"])
@pytest.mark.parametrize(
    "line",
    [
        "run model.onnx",
        "run model.onnx --random --output-dir out",
        "run model.onnx --random --json",
        "inspect model.onnx --device cuda --dot /dev/stdout",
        "inspect model.onnx --json",
        "profile model.onnx",
        "bench model.onnx --runs 1",
        "op --diff 1 2 --model model.onnx",
    ],
)
def test_a_name_cannot_steer_a_terminal_or_forge_a_line(line, fault):
    onnx.save(hostile_model(fault), "model.onnx")
    done = subprocess.run([TENON, *line.split()], capture_output=True, check=False)
    assert done.returncode in (0, 1)
    text = (done.stdout + done.stderr).decode()
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|^FORGED", text, re.MULTILINE), text
    assert {path.name for path in Path().iterdir()} <= {"model.onnx", "out"}


def test_json_keeps_a_name_whole():
    onnx.save(hostile_model(None), "model.onnx")
    report = json.loads(tenon("inspect", "model.onnx", "--json").stdout)
    assert report["inputs"][0]["name"] == f"x{ATTACK}"


def test_a_name_stays_inside_its_quotes_in_a_drawing():
    onnx.save(hostile_model(None), "model.onnx")
    tenon("inspect", "model.onnx", "--dot", "graph.dot")
    syntax = re.sub(r'"([^"\\]|\\.)*"', "", Path("graph.dot").read_text())
    assert "FORGED" not in syntax
    assert syntax.count("}") == 1


def test_bytes_that_are_not_utf8_are_escaped():
    data = models.parse(NEGATE.replace("y", "QQQ")).SerializeToString()
    Path("model.onnx").write_bytes(data.replace(b"QQQ", b"\x9b\xff\xc3"))
    assert tenon("run", "model.onnx", "--random").stdout.startswith(r"\x9b\xff\xc3: float32")


def test_a_file_that_cannot_be_written_whole_leaves_the_old_one():
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    onnx.save(models.parse(NEGATE), "model.onnx")
    Path("out").mkdir()
    Path("out/y.npy").write_text("old")
    command = [TENON, "run", "model.onnx", "--random", "--dim=n=9999", "--output-dir=out"]
    done = subprocess.run(command, capture_output=True, preexec_fn=fill_the_disk, check=False)
    assert done.returncode == 1
    assert b"cannot write out/y.npy" in done.stderr
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"y.npy": "old"}


def test_paths_with_spaces_and_accents():
    folder = Path("mes modèles, 模型")
    folder.mkdir()
    path = folder / "été 1.onnx"
    onnx.save(models.busy(), path, save_as_external_data=True, location="poids à part")
    np.save(folder / "données", np.array([1, 2]))
    tenon("run", path, f"--input=rows={folder}/données.npy", "--output-dir", folder / "ré sultat")
    assert np.load(folder / "ré sultat/text.npy").tolist() == ["1", "2"]


def checkpoint():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps({}))
    return data.getvalue()


@pytest.mark.parametrize(
    ("contents", "what"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a Git LFS pointer"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><html>", "an HTML page"),
        (b" " * 99 + b"<Head>", "an HTML page"),
        (b'{"error": "Entry not found"}', "a JSON document"),
        (b'{\r\n"error": 1}', "a JSON document"),
        (pickle.dumps({}, 3), "a Python pickle"),
        (checkpoint(), "a PyTorch checkpoint"),
        (b'\x40\0\0\0\0\0\0\0{"weight": {"dtype": "F32"}}', "a safetensors file"),
        (models.busy().SerializeToString()[:9000], "truncated"),
        (b"\x14\0\0\0ORTM" + bytes(64), ".ort format, which Tenon does not read; use the .onnx"),
        (b"# A comment\n\nir_version : 10", "as textproto text"),
        (b'{"irVersion": "10"}', "as JSON text"),
        (b"", "empty"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_a_model_is_named(contents, what):
    Path("model.onnx").write_bytes(contents)
    assert what in tenon("run", "model.onnx", status=1).stderr


@pytest.mark.filterwarnings("ignore:The onnxtxt format is experimental")
@pytest.mark.parametrize("form", ["textproto", "json", "onnxtxt"])
def test_a_model_as_text_is_told_how_to_become_binary(form):
    onnx.save(models.parse(NEGATE), "text.onnx", form)
    error = tenon("run", "text.onnx", status=1).stderr
    assert f'convert it with onnx.save(onnx.load(PATH, "{form}"), "model.onnx")' in error
    onnx.save(onnx.load("text.onnx", form), "model.onnx")
    tenon("run", "model.onnx", "--random")


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("run model.onnx --random --output-dir=out", "y.npy"),
        ("compile model.onnx --out=out", "model.h"),
    ],
)
def test_an_output_replaces_a_link_and_leaves_its_target(line, file):
    onnx.save(models.parse(NEGATE), "model.onnx")
    Path("out").mkdir()
    Path("kept").write_text("old")
    Path("out", file).symlink_to("../kept")
    tenon(*line.split())
    assert Path("kept").read_text() == "old"
    assert not Path("out", file).is_symlink()
    assert Path("out", file).stat().st_size > 100


@pytest.mark.parametrize(
    ("name", "stem"),
    [("é\x7f\u009b\u202e", "é%7F%C2%9B%E2%80%AE"), ("a" + "é" * 150, "a" + "é" * 99 + "@@0")],
)
def test_the_name_of_an_output_file_is_plain_text(name, stem):
    model = models.parse(NEGATE)
    model.graph.output[0].name = model.graph.node[0].output[0] = name
    onnx.save(model, "model.onnx")
    tenon("run", "model.onnx", "--random", "--output-dir=out")
    assert list(Path("out").iterdir()) == [Path(f"out/{stem}.npy")]


@pytest.mark.parametrize(
    ("contents", "what"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (b"<!DOCTYPE html><html></html>", "an HTML page"),
    ],
)
def test_a_failed_download_is_not_read_as_weights(contents, what):
    model = models.parse("g () => (w) {}")
    tensor = model.graph.initializer.add(name="w", data_type=onnx.TensorProto.UINT8, dims=[8])
    tensor.data_location = tensor.EXTERNAL
    tensor.external_data.add(key="location", value="data")
    Path("data").write_bytes(contents)
    Path("model.onnx").write_bytes(model.SerializeToString())
    assert what in tenon("run", "model.onnx", status=1).stderr
    tensor.dims[0] = len(contents)
    Path("model.onnx").write_bytes(model.SerializeToString())
    tenon("run", "model.onnx")
