"""Finds the lines of a file that are closest in meaning to a question.

pip install huggingface_hub "tokenizers<1"
python search.py "when does the boat go?" notes.txt
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

import tenon

REPOSITORY = "Xenova/all-MiniLM-L6-v2"


class Embedder:
    def __init__(self, threads: int = 0) -> None:
        options = tenon.SessionOptions(intra_op_num_threads=threads)
        self._session = tenon.InferenceSession(
            hf_hub_download(REPOSITORY, "onnx/model.onnx"), options
        )
        self._tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
        self._tokenizer.enable_padding()

    def __call__(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each sentence: the mean of its tokens'."""
        rows = self._tokenizer.encode_batch(list(sentences))
        ids, mask = (
            np.array([row.ids for row in rows]),
            np.array([row.attention_mask for row in rows]),
        )
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        (tokens,) = self._session.run(None, feed)
        sums = (tokens * mask[..., None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()

    lines = [line for line in arguments.file.read_text().splitlines() if line.strip()]
    if not lines:
        parser.error(f"{arguments.file} has no text")
    embed = Embedder()
    vectors = np.vstack([embed(lines[at : at + 32]) for at in range(0, len(lines), 32)])
    scores = vectors @ embed([arguments.question])[0]
    for index in np.argsort(-scores)[:3]:
        print(f"{scores[index]:.2f}  {lines[index]}")


if __name__ == "__main__":
    main()
