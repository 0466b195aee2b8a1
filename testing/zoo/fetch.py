"""Downloads or exports the zoo's models, with inputs that mean something to each."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import timm
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from PIL import Image
from sklearn.datasets import load_sample_images
from tokenizers import Tokenizer

from testing.zoo.models import MODELS, Feeds, Model, TextEncoder, TimmClassifier, case_name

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


def photographs(network: torch.nn.Module, batch: int) -> torch.Tensor:
    """scikit-learn's sample photographs, then their mirror images, as the network expects."""
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(network))
    images = [prepare(Image.fromarray(pixels)) for pixels in load_sample_images().images]
    images += [image.flip(-1) for image in images]
    return torch.stack([images[index % len(images)] for index in range(batch)])


def download(model: Model, source: TextEncoder, path: Path) -> list[Feeds]:
    shutil.copyfile(hf_hub_download(source.repository, source.file), path)
    tokenizer = Tokenizer.from_file(hf_hub_download(source.repository, "tokenizer.json"))
    return [tokenized(tokenizer, *case) for case in model.cases]


def untrained(architecture: str) -> torch.nn.Module:
    """Seeded weights, with batch norms that keep the photographs' activations in range."""
    torch.manual_seed(0)
    network: torch.nn.Module = timm.create_model(architecture)
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    network(photographs(network, 4))
    return network


def classifier(repository: str, folder: Path) -> torch.nn.Module:
    try:
        network: torch.nn.Module = timm.create_model(f"hf-hub:{repository}", pretrained=True)
    except LocalEntryNotFoundError:
        note = f"{repository} cannot be downloaded, so its weights here are random.\n"
        (folder / "untrained.txt").write_text(note)
        print(f"warning: {note}", end="", file=sys.stderr)
        network = untrained(Path(repository).stem)
    return network.eval()


def export(model: Model, source: TimmClassifier, path: Path) -> list[Feeds]:
    network = classifier(source.repository, path.parent)
    torch.onnx.export(
        network,
        (photographs(network, 1),),
        path,
        input_names=["image"],
        output_names=["logits"],
        dynamic_axes={"image": {0: "batch"}, "logits": {0: "batch"}},
        opset_version=17,
        dynamo=False,  # The newer exporter needs a later onnxscript than conda-forge has.
    )
    return [{"image": photographs(network, *case).numpy()} for case in model.cases]


def fill(model: Model, folder: Path) -> None:
    path = folder / model.path.name
    match model.source:
        case TextEncoder():
            inputs = download(model, model.source, path)
        case TimmClassifier():
            inputs = export(model, model.source, path)
    for case, feeds in zip(model.cases, inputs, strict=True):
        np.savez(folder / case_name(case), allow_pickle=False, **feeds)


def fetch(model: Model) -> None:
    """Makes the model's folder, whole or not at all, unless it is there and up to date."""
    recipe = model.folder / "recipe.txt"
    if recipe.exists() and recipe.read_text() == repr(model):
        return
    print(f"Fetching {model.source.repository} into {model.folder}", file=sys.stderr)
    model.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=model.folder.parent) as scratch:
        fresh = Path(scratch, "fresh")
        fresh.mkdir()
        fill(model, fresh)
        (fresh / recipe.name).write_text(repr(model))
        if model.folder.exists():
            model.folder.rename(Path(scratch, "stale"))
        fresh.rename(model.folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/zoo/fetch", description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    for name in parser.parse_args().models:
        fetch(MODELS[name])


if __name__ == "__main__":
    main()
