"""Greedy text generation on each engine that is compared, at its best settings for latency."""

import ctypes
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.benchmarks.engines import GENAI, LLAMA_CPP, TENON, Engine
from testing.zoo.generation import greedy_tokens
from testing.zoo.models import Feeds

Tokens = NDArray[np.int64]
# Forgets the last sequence, and gives the tokens that follow a prompt until the KV cache is full.
Generate = Callable[[Tokens], Iterator[int]]


@dataclass(frozen=True)
class Setup:
    # A folder of onnxruntime-genai's builder, a plain export or a GGUF file.
    path: Path
    threads: int
    # The most tokens of a sequence, with its prompt.
    capacity: int
    # Only llama.cpp has the choice.
    flash_attention: bool = False


def onnx_file(path: Path) -> Path:
    return path / "model.onnx" if path.is_dir() else path


def empty_cache(session: Any, path: Path, length: int) -> Feeds:
    """ONNX Runtime's feeds for a KV cache of so many positions."""
    past = [each for each in session.get_inputs() if each.name.startswith("past")]
    _, heads, _, head_size = past[0].shape
    if path.is_dir():  # The builder leaves it symbolic.
        config = json.loads((path / "genai_config.json").read_text())
        head_size = config["model"]["decoder"]["head_size"]
    return {each.name: np.zeros((1, heads, length, head_size), np.float32) for each in past}


def prompt_feeds(session: Any, path: Path, prompt: Tokens) -> Feeds:
    ids = prompt[np.newaxis]
    return empty_cache(session, path, 0) | {"input_ids": ids, "attention_mask": np.ones_like(ids)}


def _tenon(engine: Engine, setup: Setup) -> Generate:
    options = engine.module.SessionOptions()
    options.intra_op_num_threads = setup.threads
    decoder = engine.module.Decoder(setup.path, options)
    return lambda prompt: decoder.generate(
        prompt.tolist(), max_tokens=setup.capacity - len(prompt), stop_ids=[]
    )


def _genai(engine: Engine, setup: Setup) -> Generate:
    config = engine.module.Config(str(setup.path))
    decoder = {"session_options": {"intra_op_num_threads": setup.threads}}
    config.overlay(json.dumps({"model": {"decoder": decoder}}))
    model = engine.module.Model(config)
    parameters = engine.module.GeneratorParams(model)
    # `min_length` keeps it from stopping at the end of a text.
    parameters.set_search_options(max_length=setup.capacity, min_length=setup.capacity)
    generator = engine.module.Generator(model, parameters)

    def generate(prompt: Tokens) -> Iterator[int]:
        generator.rewind_to(0)
        generator.append_tokens(prompt.astype(np.int32))
        while not generator.is_done():
            generator.generate_next_token()
            yield int(generator.get_next_tokens()[0])

    return generate


def _onnx_runtime_in_place(engine: Engine, setup: Setup) -> Generate:
    """Binds each past input and its present output to one buffer, which attention appends to."""
    session = engine.load(onnx_file(setup.path), setup.threads, None)
    binding = session.io_binding()
    wrap = engine.module.OrtValue.ortvalue_from_numpy
    arrays = empty_cache(session, setup.path, setup.capacity)
    cache = {name: wrap(each) for name, each in arrays.items()}
    vocabulary = session.get_outputs()[0].shape[-1]
    mask = np.ones((1, setup.capacity), np.int64)
    # Pages count as memory only once they are written.
    logits = np.empty((1, setup.capacity, vocabulary), np.float32)

    def generate(prompt: Tokens) -> Iterator[int]:
        for name, value in cache.items():
            binding.bind_ortvalue_input(name, value)
            binding.bind_ortvalue_output(name.replace("past_key_values", "present"), value)
        ids = prompt[np.newaxis]
        for length in range(len(prompt), setup.capacity):
            written = logits[:, : ids.size]
            binding.bind_cpu_input("input_ids", ids)
            binding.bind_cpu_input("attention_mask", mask[:, :length])
            binding.bind_ortvalue_output("logits", wrap(written))
            session.run_with_iobinding(binding)
            ids = written[:, -1:].argmax(-1)
            yield ids.item()

    return generate


def _onnx_runtime_plain(engine: Engine, setup: Setup) -> Generate:
    """A plain export concatenates its past, so no buffer can be shared."""
    session = engine.load(setup.path, setup.threads, None)

    def generate(prompt: Tokens) -> Iterator[int]:
        for tokens, _ in greedy_tokens(session, prompt_feeds(session, setup.path, prompt)):
            yield tokens.item()

    return generate


class LlamaCpp:
    """Calls the C API, as the bindings' own class does much in Python for each token."""

    def __init__(self, engine: Engine, setup: Setup) -> None:
        self._api = api = engine.module
        self._capacity = setup.capacity
        api._logger.set_verbose(False)
        api.llama_backend_init()
        loading = api.llama_model_default_params()
        loading.use_extra_bufts = True  # It repacks the weights for this CPU.
        # A mapped file would stay resident beside the repacked weights.
        loading.load_mode = api.LLAMA_LOAD_MODE_NONE
        model = api.llama_model_load_from_file(bytes(setup.path), loading)
        if not model:
            raise RuntimeError(f"llama.cpp cannot load {setup.path}")
        self._vocabulary = api.llama_vocab_n_tokens(api.llama_model_get_vocab(model))
        running = api.llama_context_default_params()
        running.n_ctx = running.n_batch = setup.capacity
        running.n_threads = running.n_threads_batch = setup.threads
        running.n_outputs_max = 1
        running.flash_attn_type = int(setup.flash_attention)
        self._context = api.llama_init_from_model(model, running)

    def next_logits(self, tokens: list[int]) -> NDArray[np.float32]:
        """Appends to the sequence. The result lasts until the next call."""
        ids = (ctypes.c_int32 * len(tokens))(*tokens)
        batch = self._api.llama_batch_get_one(ids, len(tokens))
        if status := self._api.llama_decode(self._context, batch):
            raise RuntimeError(f"llama_decode returned {status}")
        logits = self._api.llama_get_logits_ith(self._context, -1)
        return np.ctypeslib.as_array(logits, (self._vocabulary,))

    def generate(self, prompt: Tokens) -> Iterator[int]:
        self._api.llama_memory_clear(self._api.llama_get_memory(self._context), False)
        tokens = prompt.tolist()
        for _ in range(len(prompt), self._capacity):
            tokens = [int(self.next_logits(tokens).argmax())]
            yield tokens[0]


def load_generator(engine: Engine, setup: Setup) -> Generate:
    if engine.name == TENON:
        return _tenon(engine, setup)
    if engine.name == GENAI:
        return _genai(engine, setup)
    if engine.name == LLAMA_CPP:
        return LlamaCpp(engine, setup).generate
    return (_onnx_runtime_in_place if setup.path.is_dir() else _onnx_runtime_plain)(engine, setup)
