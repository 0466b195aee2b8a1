"""Continues a text with a decoder and its key-value cache, one likeliest token at a time.

pip install huggingface_hub "tokenizers>=1"
testing/zoo/fetch --models smollm2
python generate.py ~/.cache/tenon/zoo/smollm2/model.onnx "The capital of France is"
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import tenon


def generate(session: tenon.InferenceSession, prompt: list[int], steps: int) -> Iterator[int]:
    """The model's outputs are the logits, and then a present for each input named past*."""
    inputs: dict[str, list[Any]] = {each.name: each.shape for each in session.get_inputs()}
    cache = {
        name: np.zeros((1, shape[1], 0, shape[3]), np.float32)
        for name, shape in inputs.items()
        if name.startswith("past")
    }
    tokens, length = prompt, 0
    for _ in range(steps):
        length += len(tokens)
        feed = {"input_ids": [tokens], "attention_mask": [[1] * length]}
        if "position_ids" in inputs:
            feed["position_ids"] = [list(range(length - len(tokens), length))]
        logits, *present = session.run(None, {**feed, **cache})
        cache = dict(zip(cache, present, strict=True))
        tokens = [int(logits[0, -1].argmax())]
        yield tokens[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("prompt")
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tokens", type=int, default=20)
    arguments = parser.parse_args()

    vocabulary = hf_hub_download(arguments.tokenizer, "tokenizer.json")
    tokenizer = Tokenizer.from_file(vocabulary).compile()
    prompt = list(tokenizer.encode(arguments.prompt).ids)
    tokens = generate(tenon.InferenceSession(arguments.model), prompt, arguments.tokens)
    print(tokenizer.decode([*prompt, *tokens]))


if __name__ == "__main__":
    main()
