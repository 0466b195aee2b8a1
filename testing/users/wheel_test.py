"""A wheel on the CPython that it is for. `wheels` sets up the environment."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

import tenon


def test_minilm_gives_onnx_runtimes_answer_on_a_padded_batch():
    model = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    mask = (np.arange(16) < np.array([[16], [5]])).astype(np.int64)
    ids = np.random.default_rng(0).integers(1000, 30000, mask.shape) * mask
    feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    (expected,) = onnxruntime.InferenceSession(model).run(None, feed)
    (actual,) = tenon.InferenceSession(model).run(None, feed)
    np.testing.assert_allclose(actual, expected, atol=1e-4, rtol=0)
