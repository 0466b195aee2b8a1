"""tenon.Decoder on the CUDA emulator, with its caches in the GPU's memory."""

import importlib.util
import sys

import pytest

spec = importlib.util.spec_from_file_location("tenon._core", "testing/cuda/_core.so")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])

import tenon  # noqa: E402
from frontend.python.tiny_decoders import FORMS, check_logits  # noqa: E402


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_logits_of_the_whole_sequence(name, tmp_path):
    form = FORMS[name]
    decoder = tenon.Decoder(form.save(tmp_path), providers=["CUDAExecutionProvider"])
    # The caches grow twice, and are then rewound.
    for prompt, count in ([3, 14], 14), ([3, 14, 7, 9, 2], 2):
        check_logits(decoder, form, prompt, count)
