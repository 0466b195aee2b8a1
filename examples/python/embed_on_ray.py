"""Embeds every line of some text files on a Ray cluster, into Parquet files.

pip install "ray[data]" huggingface_hub "tokenizers<1"
python embed_on_ray.py notes.txt embeddings/

It starts a cluster on this machine, unless RAY_ADDRESS names one.
"""

import argparse
from pathlib import Path
from typing import Any

import ray


class EmbedBatch:
    """Each actor loads the model once, with as many threads as Ray gives it CPUs."""

    def __init__(self) -> None:
        from search import Embedder

        self._embed = Embedder(threads=1)

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        return batch | {"embedding": self._embed(batch["text"].tolist())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts")
    parser.add_argument("output")
    parser.add_argument("--actors", type=int, default=1)
    arguments = parser.parse_args()

    ray.init(runtime_env={"working_dir": str(Path(__file__).parent)})
    lines = ray.data.read_text(arguments.texts)
    actors = ray.data.ActorPoolStrategy(size=arguments.actors)
    lines.map_batches(EmbedBatch, batch_size=32, compute=actors, num_cpus=1).write_parquet(
        arguments.output
    )


if __name__ == "__main__":
    main()
