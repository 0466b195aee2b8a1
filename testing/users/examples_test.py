"""What people do with the installed package. `check` sets up the environment."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest
from huggingface_hub import hf_hub_download

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/python"


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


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
    model = Path(os.environ["TENON_CACHE"], "zoo/smollm2/model.onnx")
    assert "Paris" in python(EXAMPLES / "generate.py", model, "The capital of France is")


def test_ray(notes, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    python(EXAMPLES / "embed_on_ray.py", notes, tmp_path / "embeddings")
    table = pyarrow.parquet.read_table(tmp_path / "embeddings")
    np.testing.assert_allclose(
        np.linalg.norm(table["embedding"].to_pylist(), axis=1), [1] * 3, 1e-5
    )
