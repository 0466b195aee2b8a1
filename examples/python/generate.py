"""Continues a text, one likeliest token at a time. It needs no chat template.

pip install huggingface_hub "tokenizers<1"
testing/zoo/fetch --models smollm2
python generate.py ~/.cache/tenon/zoo/smollm2/model.onnx "The capital of France is"
"""

import argparse

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import tenon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("prompt")
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--tokens", type=int, default=20)
    arguments = parser.parse_args()

    tokenizer = Tokenizer.from_file(hf_hub_download(arguments.tokenizer, "tokenizer.json"))
    prompt = tokenizer.encode(arguments.prompt).ids
    tokens = tenon.Decoder(arguments.model).generate(prompt, max_tokens=arguments.tokens)
    print(tokenizer.decode([*prompt, *tokens]))


if __name__ == "__main__":
    main()
