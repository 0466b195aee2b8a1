"""Trains the digit classifier, and writes digits.onnx and seven.npy beside this file.

Run it with `testing/zoo/python examples/digits/train.py`.
"""

from collections import OrderedDict
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.reference import ReferenceEvaluator
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = 0
EPOCHS = 30
BATCH = 32
# A pixel of the data set counts the inked cells in a 4x4 block of a scan.
FULL_INK = 16

INK = {".": 0.0, "+": 0.5, "#": 1.0}
SEVEN = [
    ".+####+.",
    "....+#+.",
    "....+#..",
    "..+####.",
    "...+#...",
    "...#+...",
    "..+#....",
    "..#+....",
]


def block(inputs: int, outputs: int) -> nn.Sequential:
    """Halves the height and the width."""
    return nn.Sequential(
        OrderedDict(
            conv=nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
            norm=nn.BatchNorm2d(outputs),
            relu=nn.ReLU(),
            pool=nn.MaxPool2d(2),
        )
    )


def classifier() -> nn.Sequential:
    return nn.Sequential(
        OrderedDict(
            block1=block(1, 16),
            block2=block(16, 32),
            flatten=nn.Flatten(),
            dense=nn.Linear(32 * 2 * 2, 10),
            softmax=nn.Softmax(dim=1),
        )
    )


def train(network: nn.Sequential, images: torch.Tensor, labels: torch.Tensor) -> None:
    logits = network[:-1]
    optimizer = torch.optim.AdamW(network.parameters(), lr=3e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(images)).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(logits(images[batch]), labels[batch]).backward()
            optimizer.step()
        schedule.step()


def export(network: nn.Sequential, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 1, 8, 8),),
        path,
        input_names=["image"],
        output_names=["probabilities"],
        dynamic_axes={"image": {0: "batch"}, "probabilities": {0: "batch"}},
        opset_version=17,
        # Keep the layers as they are written above, so that the folding is left to Tenon.
        dynamo=False,
        do_constant_folding=False,
    )
    onnx.checker.check_model(path, full_check=True)


def main() -> None:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)  # Fixes the order of sums.
    digits = load_digits()
    images = (digits.images[:, np.newaxis] / FULL_INK).astype(np.float32)
    train_images, test_images, train_labels, test_labels = train_test_split(
        images, digits.target, test_size=0.25, stratify=digits.target, random_state=SEED
    )

    network = classifier()
    train(network, torch.from_numpy(train_images), torch.from_numpy(train_labels))
    path = Path(__file__).with_name("digits.onnx")
    export(network, path)
    seven = np.array([[[[INK[pixel] for pixel in row] for row in SEVEN]]], np.float32)
    np.save(path.with_name("seven.npy"), seven)

    exported = ReferenceEvaluator(str(path))
    (held_out,) = exported.run(None, {"image": test_images})
    correct = np.sum(np.argmax(held_out, axis=1) == test_labels)
    print(f"held out: {correct} of {len(test_labels)} correct")
    (drawn,) = exported.run(None, {"image": seven})
    print(f"seven.npy: {np.argmax(drawn)} with probability {np.max(drawn):.4f}")


if __name__ == "__main__":
    main()
