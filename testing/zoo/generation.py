"""Greedy decoding with a key-value cache, on any engine with ONNX Runtime's API.

The model takes input_ids, attention_mask and past.N, and gives logits and present.N.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.zoo.models import Feeds


def greedy_tokens(session: Any, feeds: Feeds, steps: int) -> Iterator[NDArray[np.int64]]:
    for _ in range(steps):
        logits, *present = session.run(None, feeds)
        tokens = logits[:, -1:].argmax(-1)
        yield tokens
        mask = np.pad(feeds["attention_mask"], [(0, 0), (0, 1)], constant_values=1)
        past = {f"past.{index}": each for index, each in enumerate(present)}
        feeds = feeds | past | {"input_ids": tokens, "attention_mask": mask}
