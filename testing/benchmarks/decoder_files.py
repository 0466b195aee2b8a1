"""Makes what `compare decoders` reads, unless it is there, and prints the paths as JSON."""

import argparse
import json
import pydoc_data.topics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tokenizers
from numpy.typing import NDArray

from testing.benchmarks.engines import LLAMA_CPP, ONNX_RUNTIME, Engine
from testing.benchmarks.generators import LlamaCpp, Setup, Tokens, onnx_file, prompt_feeds
from testing.decoders import smollm2

# The check reads a prompt at once, and then the rest of so many tokens one by one.
PROMPT, LENGTH = 64, 128
# The mean Kullback-Leibler divergence from the float32 model's predictions, in nats. Q4_0 costs
# so small a model 0.25.
MOST_DIVERGENCE = {"f32": 1e-3, "q4_0": 0.5}


def english_text(checkpoint: Path) -> Tokens:
    """Python's manual. On random tokens, a right model predicts no better than a broken one."""
    tokenizer = tokenizers.Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    text = " ".join(pydoc_data.topics.topics["specialnames"].split())
    return np.array(tokenizer.encode(text).ids, np.int64)


def convert(source: Path, checkpoint: Path, gguf: Path) -> None:
    converter = source / "vendor/llama.cpp/convert_hf_to_gguf.py"
    command = [
        sys.executable,
        str(converter),
        str(checkpoint),
        "--outtype=f32",
        f"--outfile={gguf}",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stderr}\nerror: llama.cpp's converter failed")


def quantise(original: Path, quantised: Path) -> None:
    api = Engine(LLAMA_CPP).module
    api._logger.set_verbose(False)
    parameters = api.llama_model_quantize_default_params()
    parameters.ftype = api.LLAMA_FTYPE_MOSTLY_Q4_0
    if api.llama_model_quantize(bytes(original), bytes(quantised), parameters):
        sys.exit("error: llama.cpp's quantiser failed")


def _log_softmax(logits: NDArray[np.float32]) -> NDArray[np.float64]:
    wide = logits.astype(np.float64)
    return np.asarray(wide - np.logaddexp.reduce(wide, axis=-1, keepdims=True))


def divergence(gguf: Path, flash_attention: bool, float32: Path, text: Tokens) -> float:
    """Of llama.cpp's predictions from ONNX Runtime's, with the builder's float32 model."""
    session = Engine(ONNX_RUNTIME).load(onnx_file(float32), 1, None)
    (logits,) = session.run(["logits"], prompt_feeds(session, float32, text[:LENGTH]))
    expected = _log_softmax(logits[0, PROMPT - 1 :])
    model = LlamaCpp(Engine(LLAMA_CPP), Setup(gguf, 1, LENGTH, flash_attention))
    steps = np.split(text[:LENGTH], range(PROMPT, LENGTH))
    actual = np.array([_log_softmax(model.next_logits(each.tolist())) for each in steps])
    return float(np.mean(np.sum(np.exp(expected) * (expected - actual), axis=-1)))


def make(source: Path, float32: Path, folder: Path) -> None:
    checkpoint = smollm2.checkpoint()
    np.save(folder / "text.npy", text := english_text(checkpoint))
    convert(source, checkpoint, folder / "f32.gguf")
    quantise(folder / "f32.gguf", folder / "q4_0.gguf")
    for kind, most in MOST_DIVERGENCE.items():
        for flash_attention in (False, True):
            nats = divergence(folder / f"{kind}.gguf", flash_attention, float32, text)
            if not nats <= most:
                sys.exit(f"error: the {kind} GGUF file is {nats:.2g} nats from the float32 model")
    (folder / "f32.gguf").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where llama.cpp is installed")
    prefix = parser.parse_args().prefix
    files = {precision: smollm2.built(precision) for precision in smollm2.PRECISIONS}
    folder = prefix / "smollm2"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=prefix) as scratch:
            (fresh := Path(scratch, "fresh")).mkdir()
            make(prefix / "source", files["fp32"], fresh)
            fresh.rename(folder)
    files |= {"gguf": folder / "q4_0.gguf", "text": folder / "text.npy"}
    print(json.dumps(files, default=str))


if __name__ == "__main__":
    main()
