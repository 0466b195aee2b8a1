"""SmolLM2-135M-Instruct, as onnxruntime-genai's builder writes it for the CPU with its defaults.

`testing/decoders/python -m testing.decoders.smollm2 int4` prints its folder.
"""

import argparse
import os
import tempfile
from pathlib import Path

import huggingface_hub

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
PRECISIONS = ("fp32", "int4")


def checkpoint() -> Path:
    patterns = ["*.json", "*.safetensors", "merges.txt"]
    return Path(huggingface_hub.snapshot_download(REPOSITORY, allow_patterns=patterns))


def built(precision: str) -> Path:
    """The folder, with the tokenizer's files. The first call builds it, whole or not at all."""
    # The prefix's name changes with the builder's version.
    folder = Path(os.environ["TENON_BUILDER"], "built", f"smollm2-{precision}")
    if not folder.exists():
        # It imports PyTorch, which takes seconds and much memory.
        from testing.decoders import models

        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            models.build(checkpoint(), precision, "cpu", fresh := Path(scratch, "fresh"))
            fresh.rename(folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("precision", choices=PRECISIONS)
    print(built(parser.parse_args().precision))


if __name__ == "__main__":
    main()
