"""Other people's packages give the same answers on Tenon. `check` sets up the environment."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
MINILM = "Xenova/all-MiniLM-L6-v2"
TEXTS = ["Bread needs a hot oven.", "The ferry leaves at eight.", "Rates fell.", "Yes"]

# Each sets `answer`, to numbers or else to texts.
SCRIPTS = {
    "fastembed": f"""
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
TextEmbedding.add_custom_model("{MINILM}", PoolingType.MEAN, True, ModelSource(hf="{MINILM}"), 384)
model = TextEmbedding("{MINILM}", cache_dir="../fastembed")
answer = [*model.embed({TEXTS}), *model.embed({TEXTS}, batch_size=1, parallel=2)]
""",
    "optimum": f"""
from optimum.onnxruntime import ORTModelForFeatureExtraction as Model, ORTOptimizer
from optimum.onnxruntime.configuration import AutoOptimizationConfig
from transformers import AutoTokenizer
inputs = AutoTokenizer.from_pretrained("{MINILM}")({TEXTS}, padding=True, return_tensors="pt")
model = Model.from_pretrained("{MINILM}", subfolder="onnx", file_name="model.onnx")
ORTOptimizer.from_pretrained(model).optimize(AutoOptimizationConfig.O2(), "fused")
fused = Model.from_pretrained("fused", use_io_binding=True)
answer = [each(**inputs).last_hidden_state[:, :3].numpy() for each in (model, fused)]
""",
    "sentence-transformers": f"""
from sentence_transformers import SentenceTransformer
options = {{"file_name": "onnx/model.onnx"}}
answer = SentenceTransformer("{MINILM}", backend="onnx", model_kwargs=options).encode({TEXTS})
""",
    # Its models are on no hub, so this one has random weights.
    "insightface": """
import insightface, pickle, torch
torch.manual_seed(0)
nn = torch.nn
net = nn.Sequential(nn.Conv2d(3, 8, 7, 4), nn.PReLU(8), nn.Flatten(), nn.Linear(8 * 27 * 27, 16))
torch.onnx.export(net, torch.ones(1, 3, 112, 112), "face.onnx", dynamo=False)
model = insightface.model_zoo.get_model("face.onnx")
model.prepare(ctx_id=-1)
model.session = pickle.loads(pickle.dumps(model.session))
answer = model.get_feat(numpy.random.default_rng(0).integers(0, 255, (112, 112, 3), numpy.uint8))
""",
    "ultralytics": """
import os, torch
os.environ |= {"YOLO_CONFIG_DIR": os.getcwd(), "YOLO_AUTOINSTALL": "False"}
from ultralytics import YOLO
torch.manual_seed(0)
model = YOLO("yolo11n-cls.yaml")
for layer in model.model.modules():
    if isinstance(layer, torch.nn.Conv2d):
        torch.nn.init.kaiming_normal_(layer.weight)
image = numpy.random.default_rng(0).integers(0, 255, (64, 64, 3), numpy.uint8)
path = model.export(format="onnx", imgsz=64, simplify=False)
answer = YOLO(path, task="classify")(image, imgsz=64)[0].probs.data.log().numpy()
""",
    # Its own copy of this model is on no hub.
    "chromadb": f"""
import pathlib, shutil
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2 as Embedder
from huggingface_hub import hf_hub_download
Embedder.DOWNLOAD_PATH = pathlib.Path.cwd()
pathlib.Path("onnx").mkdir()
for name in ("config.json", "onnx/model.onnx", "special_tokens_map.json", "tokenizer_config.json",
             "tokenizer.json", "vocab.txt"):
    shutil.copy(hf_hub_download("{MINILM}", name), "onnx")
answer = Embedder()({TEXTS})
""",
    "faster-whisper": """
from faster_whisper.vad import get_vad_model
time = numpy.arange(512 * 40, dtype=numpy.float32) / 16000
answer = get_vad_model()(sum(numpy.sin(800 * k * time * (1 + time)) / k for k in range(1, 9)) / 4)
""",
    "piper": """
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name + x) for x in ("", ".json")))
(chunk,) = voice.synthesize("Hello.", SynthesisConfig(noise_scale=0, noise_w_scale=0))
answer = chunk.audio_float_array
""",
    "calibration": f"""
import onnx
from onnxruntime import quantization
class Reader(quantization.CalibrationDataReader):
    feeds = iter([{{"image": numpy.load("{ROOT}/examples/digits/seven.npy")}}])
    def get_next(self):
        return next(self.feeds, None)
quantization.quant_pre_process("{ROOT}/examples/digits/digits.onnx", "ready.onnx")
quantization.quantize_static("ready.onnx", "bytes.onnx", Reader())
tensors = onnx.load("bytes.onnx").graph.initializer
answer = sorted(onnx.numpy_helper.to_array(x).item() for x in tensors if x.name.endswith("_scale"))
""",
    "magika": f"""
from pathlib import Path
from magika import Magika
names = "README.md", "WORKSPACE", "runtime/executor/frame.cc", "tools/bazel", "pyproject.toml"
answer = [str(Magika().identify_path(Path("{ROOT}", name)).output.label) for name in names]
assert answer[0] == "markdown"
""",
    "rapidocr": """
import cv2
from rapidocr import RapidOCR
page = numpy.full((200, 900, 3), 255, numpy.uint8)
for row, text in enumerate(["Mortise and tenon", "Invoice 4711"]):
    cv2.putText(page, text, (20, 70 + 90 * row), cv2.FONT_HERSHEY_SIMPLEX, 2, (0, 0, 0), 4)
result = RapidOCR()(page)
answer = [*result.txts, str(result.boxes.tolist())]
assert "4711" in answer[1]
""",
}
# The sessions that must have run on Tenon. fastembed has one in the parent, and one in each
# worker that gets a batch.
SESSIONS = {"fastembed": 2, "optimum": 2}


def answer_of(name, folder, *launcher, first=""):
    folder.mkdir()
    body = SCRIPTS[name] + "json.dump(numpy.asarray(answer).tolist(), open('answer.json', 'w'))"
    lines = [first, "import json, numpy", "if __name__ == '__main__':"]
    (folder / "app.py").write_text("\n".join(lines + ["    " + x for x in body.splitlines()]))
    subprocess.run([sys.executable, *launcher, "app.py"], cwd=folder, check=True)
    return np.array(json.loads((folder / "answer.json").read_text()))


def assert_same(actual, expected):
    assert expected.size > 1
    if expected.dtype.kind == "U":
        assert actual.tolist() == expected.tolist()
    else:
        assert actual.shape == expected.shape
        assert np.linalg.norm(actual - expected) < 1e-3 * np.std(expected) * expected.size**0.5


@pytest.mark.parametrize("name", SCRIPTS)
def test_under_the_drop_in(name, tmp_path):
    expected = answer_of(name, tmp_path / "theirs")
    launcher = "-m", "tenon.drop_in", "--capture", tmp_path / "ran"
    assert_same(answer_of(name, tmp_path / "ours", *launcher), expected)
    assert len(list((tmp_path / "ran").iterdir())) >= SESSIONS.get(name, 1)


@pytest.mark.parametrize("name", ["magika", "rapidocr"])
def test_with_tenon_as_the_module(name, tmp_path):
    line = "import sys, tenon; sys.modules['onnxruntime'] = tenon"
    assert_same(
        answer_of(name, tmp_path / "ours", first=line), answer_of(name, tmp_path / "theirs")
    )
