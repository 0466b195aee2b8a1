"""The real SmolLM2-135M-Instruct, as the builder writes it by default."""

import pydoc_data.topics

import numpy as np
import pytest
import tokenizers

import tenon
from testing.decoders import oracle, smollm2
from testing.decoders.loop import Loop

# A page of Python's language reference.
PAGE = " ".join(pydoc_data.topics.topics["objects"].split())
PROMPTS = [
    "The capital of France is",
    "<|im_start|>user\nExplain what a cache is.<|im_end|>\n<|im_start|>assistant\n",
    PAGE[:1500],
]


def encode(folder, text):
    return tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids


def loops(folder):
    sessions = tenon.InferenceSession(folder / "model.onnx"), oracle.session(folder)
    return [Loop(session, folder) for session in sessions]


@pytest.mark.parametrize("text", PROMPTS, ids=["phrase", "chat", "paragraphs"])
def test_float32_gives_the_same_greedy_tokens(text):
    folder = smollm2.built("fp32")
    prompt = encode(folder, text)
    ours, theirs = (loop.greedy(prompt, 48) for loop in loops(folder))
    assert ours == theirs
    assert list(tenon.Decoder(folder).generate(prompt, len(theirs), stop_ids=())) == theirs


def perplexity(loop, tokens, length):
    runs = [tokens[i : i + length] for i in range(0, len(tokens), length)]
    logits = np.concatenate([loop.run(each)["logits"][0] for each in runs])[:-1]
    logits -= logits.max(1, keepdims=True)
    losses = np.log(np.exp(logits).sum(1)) - logits[np.arange(len(logits)), tokens[1:]]
    return np.exp(losses.mean())


@pytest.mark.parametrize("length", [1024, 1], ids=["as_a_prompt", "token_by_token"])
def test_the_perplexity_in_int4(length):
    folder = smollm2.built("int4")
    tokens = encode(folder, PAGE)[:1024]
    ours, theirs = (perplexity(loop, tokens, length) for loop in loops(folder))
    print(f"\nperplexity of {len(tokens)} tokens: Tenon {ours:.3f}, ONNX Runtime {theirs:.3f}")
    # A model that knows no English would be near the size of its vocabulary in both.
    assert theirs < 50
    assert ours <= 1.01 * theirs
