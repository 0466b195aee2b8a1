"""Times text generation with SmolLM2-135M on Tenon and its peers, and prints Markdown tables.

Each ratio is Tenon's figure over the peer's, so below 1 Tenon is ahead. Nothing is timed until the
tokens agree with the model's logits.
"""

import argparse
import functools
import json
import os
import statistics
import sys
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from testing.benchmarks.engines import GENAI, LLAMA_CPP, ONNX_RUNTIME, TENON, TITLES, Engine
from testing.benchmarks.generators import Setup, Tokens, onnx_file, prompt_feeds
from testing.benchmarks.jobs import MOST_TOKENS, Generation
from testing.benchmarks.rounds import (
    Ratio,
    argument_parser,
    hardware,
    in_turns,
    print_header,
    print_row,
)
from testing.benchmarks.worker import Worker
from testing.zoo.models import MODELS

ENGINES = (TENON, GENAI, ONNX_RUNTIME, LLAMA_CPP)
# llama.cpp runs both ways, and its better figure counts.
WITH_FLASH_ATTENTION = "llama.cpp with flash attention"
PROMPTS = 8
# How far the logit of a chosen token may be below the best. With int4, engines round the
# activations to 8 bits, which settles close choices differently.
MOST_SHORTFALL = {"int4": 1.0, "fp32": 0.01, "plain": 0.01}


@dataclass(frozen=True)
class Row:
    title: str
    # The builder's "int4" or "fp32", or the zoo's "plain" export.
    model: str
    prompt_length: int
    engines: tuple[str, ...]
    times_prompt: bool = False


PROMPT_ROW = Row("int4, a prompt of 512", "int4", 512, ENGINES, times_prompt=True)
ROWS = (
    PROMPT_ROW,
    Row("int4, a token after 512", "int4", 512, ENGINES),
    Row("int4, a token after 2,048", "int4", 2048, ENGINES),
    Row("float32, a token after 512", "fp32", 512, (TENON, GENAI, ONNX_RUNTIME)),
    Row("plain float32 export, a token after 512", "plain", 512, (TENON, ONNX_RUNTIME)),
)


@dataclass(frozen=True)
class Result:
    """By engine, and for WITH_FLASH_ATTENTION. The times are of the same rounds."""

    milliseconds: dict[str, list[float]]
    megabytes: dict[str, list[float]]
    versions: dict[str, str]


def prompts_of(text: Tokens, length: int) -> Tokens:
    """Passages that each start with a different token."""
    _, firsts = np.unique(text[:-length], return_index=True)
    starts = np.sort(firsts)[:: len(firsts) // PROMPTS]
    return np.array([text[start : start + length] for start in starts])


@functools.cache
def shortfall(path: Path, prompt: tuple[int, ...], tokens: tuple[int, ...]) -> float:
    """The most that a token's logit is below the best, in one run over the whole sequence."""
    session = Engine(ONNX_RUNTIME).load(onnx_file(path), 0, None)
    (logits,) = session.run(["logits"], prompt_feeds(session, path, np.array(prompt + tokens[:-1])))
    steps = logits[0, -len(tokens) :]
    return float(np.max(steps.max(axis=-1) - steps[range(len(tokens)), tokens]))


def measure(row: Row, threads: int, options: argparse.Namespace) -> Result:
    prompts = prompts_of(np.load(options.files["text"]), row.prompt_length)
    rivals = {engine: engine for engine in row.engines if engine in options.engines}
    if LLAMA_CPP in rivals:
        rivals[WITH_FLASH_ATTENTION] = LLAMA_CPP
    workers, megabytes = {}, {}
    with ExitStack() as stack:
        for name, engine in rivals.items():
            python = sys.executable if engine == TENON else options.peer_python
            workers[name] = stack.enter_context(closing(Worker(python, engine)))
            path = Path(options.files["gguf" if engine == LLAMA_CPP else row.model])
            capacity = row.prompt_length + MOST_TOKENS
            setup = Setup(path, threads, capacity, name == WITH_FLASH_ATTENTION)
            loaded = workers[name].load(Generation(setup, prompts, row.times_prompt))
            megabytes[name] = [loaded.peak_bytes / 1e6]
            if engine == LLAMA_CPP:  # Its weights differ. decoder_files.py checks its logits.
                continue
            error = shortfall(path, tuple(prompts[0]), tuple(loaded.outputs))
            if not error <= MOST_SHORTFALL[row.model]:
                sys.exit(f"error: {row.title}: {name} chose a logit {error:.2g} below the best")
        seconds = in_turns({name: each.take_turn for name, each in workers.items()}, options.rounds)
    milliseconds = {name: [each * 1e3 for each in times] for name, times in seconds.items()}
    versions = {engine: workers[name].version for name, engine in rivals.items()}
    return Result(milliseconds, megabytes, versions)


def ratio_cell(ours: list[float], theirs: list[float]) -> str:
    ratio = Ratio.of(ours, theirs)
    return str(ratio) if len(ours) > 1 else f"{ratio.median:.2f}"


def cells(figures: Mapping[str, list[float]], engines: list[str]) -> list[str]:
    """Each engine's median, and after a peer's, Tenon's ratio to it."""
    best = dict(figures)
    if LLAMA_CPP in best:
        best[LLAMA_CPP] = min(best[LLAMA_CPP], best[WITH_FLASH_ATTENTION], key=statistics.median)
    texts = []
    for engine in engines:
        median = statistics.median(best[engine]) if engine in best else None
        texts.append("" if median is None else f"{median:.{2 if median < 100 else 0}f}")
        if engine != TENON and TENON in engines:
            texts.append(ratio_cell(best[TENON], best[engine]) if engine in best else "")
    return texts


def print_table(threads: int, options: argparse.Namespace) -> dict[str, str]:
    """Returns the engines' versions."""
    engines = [each for each in ENGINES if each in options.engines]
    titles = []
    for engine in engines:
        titles += [TITLES[engine], *(["ratio"] if engine != TENON and TENON in engines else [])]
    print(f"\nOn {threads} thread(s):\n")
    print_header("SmolLM2-135M", *titles)
    results = {}
    for row in ROWS:
        if set(row.engines) & set(engines):
            results[row] = measure(row, threads, options)
            print_row(f"{row.title}, ms", *cells(results[row].milliseconds, engines))
    print_row("int4, peak memory, MB", *cells(results[PROMPT_ROW].megabytes, engines))
    return results[PROMPT_ROW].versions


def main() -> None:
    parser = argument_parser("decoders", __doc__, rounds=7)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--files", type=json.loads, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--peer-path", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.files["plain"] = MODELS["smollm2"].path
    os.environ["PYTHONPATH"] += f":{options.peer_path}"

    versions: dict[str, str] = {}
    for threads in options.threads:
        versions |= print_table(threads, options)
    titles = TITLES | {LLAMA_CPP: "llama.cpp of llama-cpp-python"}
    print(
        f"\nMedians of {options.rounds} rounds, with half the distance between their quartiles."
        "\nMemory is the most that loading, a prompt of 512 and 16 tokens add to the resident set."
        f"\n{', '.join(f'{titles[name]} {text}' for name, text in versions.items())}. {hardware()}."
    )


if __name__ == "__main__":
    main()
