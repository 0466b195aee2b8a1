"""Encoders and decoders of text."""

from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from testing.zoo.models import Feeds, Model
from testing.zoo.recipes.decoding import export_decoder
from testing.zoo.recipes.export import export

SENTENCES = [
    "A tenon is the tongue of wood that fits into a mortise.",
    "The ferry leaves at 7:45, unless fog closes the harbour.",
    "How long should sourdough rest before it goes into the oven?",
    "Interest rates fell for the third quarter in a row.",
    "Octopuses taste whatever their arms touch.",
]


def tokenized(tokenizer: Tokenizer, batch: int, tokens: int) -> Feeds:
    """A batch whose first row is full and whose later rows end in more and more padding."""
    tokenizer.enable_padding(length=tokens)
    rows = []
    for row in range(batch):
        tokenizer.enable_truncation(max(2, tokens * (batch - row) // batch))
        text = " ".join(SENTENCES[(row + index) % len(SENTENCES)] for index in range(tokens))
        rows.append(tokenizer.encode(text))
    return {
        "input_ids": np.array([row.ids for row in rows], np.int64),
        "attention_mask": np.array([row.attention_mask for row in rows], np.int64),
        "token_type_ids": np.array([row.type_ids for row in rows], np.int64),
    }


def _tokenizer(repository: str) -> Tokenizer:
    return Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))


def _prompts(repository: str, batch: int, tokens: int, start: str = "") -> torch.Tensor:
    rows = _tokenizer(repository).encode_batch([start + each for each in SENTENCES[:batch]])
    return torch.tensor([row.ids[:tokens] for row in rows])


def downloaded(model: Model, path: Path, repository: str, file: str) -> list[Feeds]:
    """The file stays in the Hugging Face cache, behind its links."""
    path.symlink_to(hf_hub_download(repository, file))
    return [tokenized(_tokenizer(repository), *case) for case in model.cases]


def encoder(model: Model, path: Path, repository: str, exporter: str, opset: int) -> list[Feeds]:
    network = transformers.AutoModel.from_pretrained(repository)
    network = network.encoder if network.config.is_encoder_decoder else network
    names = ["input_ids", "attention_mask"]

    def inputs(*case: int) -> Feeds:
        return {name: tokenized(_tokenizer(repository), *case)[name] for name in names}

    def encode(ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return network(input_ids=ids, attention_mask=mask)[0]

    sample = {name: torch.from_numpy(array) for name, array in inputs(2, 9).items()}
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    export(network, encode, path, sample, axes, ["hidden"], exporter, opset)
    return [inputs(*case) for case in model.cases]


def decoder(model: Model, path: Path, repository: str) -> list[Feeds]:
    network = transformers.AutoModelForCausalLM.from_pretrained(repository, dtype=torch.float32)
    return export_decoder(
        network,
        path,
        [(_prompts(repository, batch, tokens), None) for batch, tokens in model.cases],
    )


def translator(model: Model, path: Path, repository: str) -> list[Feeds]:
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(repository)
    starts = []
    for batch, tokens in model.cases:
        source = _prompts(repository, batch, tokens + 5, "translate English to German: ")
        starts.append((torch.zeros(batch, 1, dtype=torch.int64), network.encoder(source)[0]))
    return export_decoder(network, path, starts)
