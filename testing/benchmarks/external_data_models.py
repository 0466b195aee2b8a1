"""Models as PyTorch's dynamo exporter writes them, with their weights in a file of their own.

Run under testing/zoo/python, it exports them into the zoo's folder, unless they are there.
"""

import importlib

from testing.zoo import models
from testing.zoo.models import Model


def _text(name: str, repository: str) -> Model:
    return Model(name, "text.encoder", (repository, "dynamo", 18), ((1, 128),))


def _vision(name: str, repository: str) -> Model:
    return Model(name, "vision.classifier", (f"timm/{repository}", "dynamo", 18), ((1,),))


MODELS = {
    model.name: model
    for model in [
        models.MODELS["resnet18_dynamo18"],
        _vision("resnet50_dynamo18", "resnet50.a1_in1k"),
        _vision("vit_dynamo18", "vit_base_patch16_224.augreg2_in21k_ft_in1k"),
        models.MODELS["minilm_dynamo18"],
        _text("bert_dynamo18", "google-bert/bert-base-uncased"),
        _text("gpt2_dynamo18", "openai-community/gpt2"),
    ]
}

if __name__ == "__main__":
    # Only the exporters' Python can import it.
    fetch = importlib.import_module("testing.zoo.fetch").fetch
    for model in MODELS.values():
        fetch(model)
