"""Chats with a language model, and prints each answer as it is generated.

pip install transformers jinja2
testing/zoo/fetch --models smollm2
python chat.py ~/.cache/tenon/zoo/smollm2 --tokenizer HuggingFaceTB/SmolLM2-135M-Instruct

Ctrl-C ends an answer, and Ctrl-D the chat.
"""

import argparse
import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from tokenizers.decoders import DecodeStream
from transformers import AutoTokenizer

import tenon


def stream_text(tokenizer: Any, tokens: Iterable[int]) -> Iterator[str]:
    """A token may end inside a character, which is then held back until it is whole."""
    stream = DecodeStream(skip_special_tokens=True)
    for token in tokens:
        if text := stream.step(tokenizer.backend_tokenizer, token):
            yield text


def questions() -> Iterator[str]:
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while True:
            if question := input("> " if sys.stdin.isatty() else "").strip():
                yield question


def print_answer(pieces: Iterable[str]) -> str:
    answer = ""
    with contextlib.suppress(KeyboardInterrupt):
        for piece in pieces:
            print(piece, end="", flush=True)
            answer += piece
    print()
    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", help="a folder from onnxruntime-genai's builder or optimum, or an .onnx file")
    add("--tokenizer", help="a folder or a name on the hub, if the model's folder has none")
    add("--tokens", type=int, default=500, help="the most in an answer")
    add("--temperature", type=float, default=0.3)
    add("--top-p", type=float, default=0.9)
    arguments = parser.parse_args()

    try:
        tokenizer = AutoTokenizer.from_pretrained(arguments.tokenizer or arguments.model)
    except (OSError, ValueError) as error:
        parser.error(f"name a tokenizer with --tokenizer: {error}")
    if not tokenizer.chat_template:
        parser.error("the tokenizer has no chat template; name another with --tokenizer")
    model = tenon.Decoder(arguments.model)
    stop_ids = {*model.stop_ids, tokenizer.eos_token_id} - {None}

    messages: list[dict[str, str]] = []
    for question in questions():
        turn = [*messages, {"role": "user", "content": question}]
        # This is the whole chat, of which the decoder computes only what is new.
        prompt = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_dict=False)
        try:
            tokens = model.generate(
                prompt,
                arguments.tokens,
                temperature=arguments.temperature,
                top_p=arguments.top_p,
                stop_ids=stop_ids,
            )
        except tenon.InvalidError as error:
            sys.exit(str(error))
        with contextlib.closing(tokens):
            answer = print_answer(stream_text(tokenizer, tokens))
        messages = [*turn, {"role": "assistant", "content": answer}]


if __name__ == "__main__":
    main()
