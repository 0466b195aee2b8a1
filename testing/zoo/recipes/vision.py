"""Models of images, on scikit-learn's two sample photographs."""

import sys
from pathlib import Path
from typing import Any

import timm
import torch
import torchvision
import transformers
from huggingface_hub.errors import LocalEntryNotFoundError
from PIL import Image
from sklearn.datasets import load_sample_images

from testing.zoo.models import Feeds, Model
from testing.zoo.recipes.export import arrays, export

_ANY_SIZE = {"image": {0: "batch", 2: "height", 3: "width"}}


def photographs(batch: int, size: int = 224) -> dict[str, torch.Tensor]:
    """The photographs, then their mirror images, normalised as for ImageNet."""
    prepare = timm.data.create_transform(size)
    images = [prepare(Image.fromarray(pixels)) for pixels in load_sample_images().images]
    images += [image.flip(-1) for image in images]
    return {"image": torch.stack([images[index % len(images)] for index in range(batch)])}


def _untrained(architecture: str) -> torch.nn.Module:
    """Seeded weights, under which every layer matters and the activations stay in range."""
    torch.manual_seed(0)
    network = timm.create_model(architecture)
    for name, parameter in network.named_parameters():
        if name.endswith(".gamma"):
            parameter.data.fill_(0.5)
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    network(photographs(4)["image"])
    return network


def classifier(model: Model, path: Path, repository: str, exporter: str, opset: int) -> list[Feeds]:
    try:
        network = timm.create_model(f"hf-hub:{repository}", pretrained=True)
    except LocalEntryNotFoundError:
        note = f"{repository} cannot be downloaded, so its weights here are random.\n"
        path.with_name("untrained.txt").write_text(note)
        print(f"warning: {note}", end="", file=sys.stderr)
        network = _untrained(Path(repository).stem)
    axes = {"image": {0: "batch"}}
    export(network, network, path, photographs(2), axes, ["logits"], exporter, opset)
    return [arrays(photographs(*case)) for case in model.cases]


def transformer(model: Model, path: Path, repository: str, opset: int) -> list[Feeds]:
    network = transformers.AutoModel.from_pretrained(repository)
    sizes = {size for _, size in model.cases}
    axes = _ANY_SIZE if len(sizes) > 1 else {"image": {0: "batch"}}
    export(network, lambda x: network(x)[0], path, photographs(2), axes, ["tokens"], opset=opset)
    return [arrays(photographs(*case)) for case in model.cases]


def detector(model: Model, path: Path, repository: str, suppress: bool) -> list[Feeds]:
    network = transformers.AutoModelForObjectDetection.from_pretrained(repository)

    def detect(image: torch.Tensor) -> Any:
        found = network(image)
        if not suppress:
            return found.logits, found.pred_boxes
        scores = found.logits[0].softmax(-1)[:, :-1].max(-1).values
        boxes = torchvision.ops.box_convert(found.pred_boxes[0], "cxcywh", "xyxy")
        kept = torchvision.ops.nms(boxes, scores, 0.3)
        return scores[kept], boxes[kept]

    export(network, detect, path, photographs(2), _ANY_SIZE, ["scores", "boxes"])
    return [arrays(photographs(*case)) for case in model.cases]
