"""Greedy decoding with a key-value cache, on any engine with ONNX Runtime's API.

The model takes input_ids, attention_mask and past.N, and gives logits and present.N.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.zoo.models import Feeds


def greedy_tokens(session: Any, feeds: Feeds) -> Iterator[tuple[NDArray[np.int64], Feeds]]:
    """Without end, each step's tokens and the feeds of the next."""
    while True:
        logits, *present = session.run(None, feeds)
        tokens = logits[:, -1:].argmax(-1)
        mask = np.pad(feeds["attention_mask"], [(0, 0), (0, 1)], constant_values=1)
        past = {f"past.{index}": each for index, each in enumerate(present)}
        feeds = feeds | past | {"input_ids": tokens, "attention_mask": mask}
        yield tokens, feeds
