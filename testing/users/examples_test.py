"""What people do with the installed package. `check` sets up the environment."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/python"
SMOLLM = Path(os.environ["TENON_CACHE"], "zoo/smollm2")
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def python(*arguments, typed=None):
    return subprocess.check_output([sys.executable, *arguments], text=True, input=typed)


@pytest.fixture
def notes(tmp_path):
    lines = ["Bread needs a hot oven.", "The ferry leaves at eight.", "Rates fell again."]
    (tmp_path / "notes.txt").write_text("\n".join(lines))
    return tmp_path / "notes.txt"


def test_the_command_runs_a_model_from_the_hugging_face_cache():
    model = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    printed = subprocess.check_output(["tenon", "run", model, "--random"], text=True)
    assert printed.startswith("last_hidden_state: float32[1,1,384]")


def test_search(notes):
    assert (
        "ferry" in python(EXAMPLES / "search.py", "when does the boat go?", notes).splitlines()[0]
    )


def test_generate():
    model = SMOLLM / "model.onnx"
    assert "Paris" in python(EXAMPLES / "generate.py", model, "The capital of France is")


def test_chat_remembers_its_turns():
    typed = "What is the capital of France?\nAnd that of Italy?\n"
    options = f"--tokenizer={TOKENIZER}", "--temperature=0"
    printed = python(EXAMPLES / "chat.py", SMOLLM, *options, typed=typed)
    assert printed.index("Paris") < printed.index("Rome")
    assert "<|" not in printed


def test_chat_streams_whole_characters():
    tokenizer, text = AutoTokenizer.from_pretrained(TOKENIZER), "Grüße 🌍 aus 東京."
    tokens = tokenizer.encode(text)
    pieces = list(runpy.run_path(EXAMPLES / "chat.py")["stream_text"](tokenizer, tokens))
    assert "".join(pieces) == text
    assert 1 < len(pieces) < len(tokens)


def test_ray(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    python(EXAMPLES / "embed_on_ray.py", notes, tmp_path / "embeddings")
    table = pyarrow.parquet.read_table(tmp_path / "embeddings")
    np.testing.assert_allclose(
        np.linalg.norm(table["embedding"].to_pylist(), axis=1), [1] * 3, 1e-5
    )
