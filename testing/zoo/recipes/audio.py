"""Models of speech. Those that listen hear what the Piper voice says."""

import importlib.metadata
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
import transformers
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from scipy.signal import resample_poly

from testing.zoo.fetch import fetch
from testing.zoo.models import EXACT, MODELS, Feeds, Model
from testing.zoo.recipes.decoding import export_decoder
from testing.zoo.recipes.export import arrays, export

# "The ferry leaves at seven in the morning." and "Good night."
PHONEMES = ["ðə fˈɛɹi lˈiːvz æt sˈɛvən ɪn ðə mˈɔːɹnɪŋ.", "ɡˈʊd nˈaɪt."]  # noqa: RUF001


def piper(model: Model, path: Path, voice: str) -> list[Feeds]:
    path.symlink_to(hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx"))
    settings = Path(hf_hub_download("rhasspy/piper-voices", f"{voice}.onnx.json"))
    numbers = json.loads(settings.read_text())["phoneme_id_map"]

    def inputs(index: int) -> Feeds:
        ids = [numbers[each][0] for each in "_".join(f"^{PHONEMES[index]}$")]
        # The first and the last scale are those of the noise.
        scales = np.array([0, 1, 0], np.float32)
        return {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}

    return [inputs(*case) for case in model.cases]


def _silence(graph: onnx.GraphProto) -> None:
    for node in graph.node:
        if node.op_type.startswith(("RandomNormal", "RandomUniform")):
            kept = [each for each in node.attribute if each.name in ("dtype", "shape")]
            spread = "scale" if "Normal" in node.op_type else "high"
            node.ClearField("attribute")
            node.attribute.extend([*kept, onnx.helper.make_attribute(spread, 1e-30)])


def kokoro(model: Model, path: Path, repository: str, file: str) -> list[Feeds]:
    """With its noise turned off, a made-up voice, and one inner value given as an input.

    That value holds the phases of spectrum bins that are nearly zero, which rounding decides. With
    it left in, ONNX Runtime's optimisation levels differ from each other by a quarter.
    """
    proto = onnx.load(hf_hub_download(repository, file))
    _silence(proto.graph)
    spectrum, pitch = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
        for name in (
            "/decoder/decoder/generator/Concat_3_output_0",
            "/encoder/F0_proj/Conv_output_0",
        )
    )
    proto.graph.output.append(spectrum)
    whole = onnxruntime.InferenceSession(proto.SerializeToString())
    proto.graph.output[-1].CopyFrom(pitch)
    (maker,) = (node for node in proto.graph.node if spectrum.name in node.output)
    maker.CopyFrom(onnx.helper.make_node("Identity", ["spectrum"], maker.output))
    proto.graph.input.append(spectrum)
    proto.graph.input[-1].name = "spectrum"
    onnx.save(proto, path)

    tokenizer = json.loads(Path(hf_hub_download(repository, "tokenizer.json")).read_text())
    numbers = tokenizer["model"]["vocab"]

    def inputs(index: int) -> Feeds:
        feeds: Feeds = {
            "input_ids": np.array([[0, *(numbers[each] for each in PHONEMES[index]), 0]]),
            "style": np.random.default_rng(0).normal(0, 0.1, (1, 256)).astype(np.float32),
            "speed": np.ones(1, np.float32),
        }
        return feeds | {"spectrum": whole.run([spectrum.name], feeds)[0]}

    return [inputs(*case) for case in model.cases]


def _speech(batch: int, samples: int) -> NDArray[np.float32]:
    """At 16 kHz."""
    voice = MODELS["piper"]
    fetch(voice)
    session = onnxruntime.InferenceSession(voice.path)
    said = [session.run(None, voice.feeds(case))[0].ravel() for case in voice.cases]
    padded = [np.pad(resample_poly(each, 16000, 22050), (0, samples))[:samples] for each in said]
    return np.stack([padded[row % len(padded)] for row in range(batch)]).astype(np.float32)


def _spectrogram(repository: str, batch: int) -> torch.Tensor:
    extract = transformers.AutoFeatureExtractor.from_pretrained(repository)
    return extract(_speech(batch, 48000), sampling_rate=16000, return_tensors="pt").input_features


def whisper_encoder(model: Model, path: Path, repository: str) -> list[Feeds]:
    network = transformers.AutoModel.from_pretrained(repository).encoder
    inputs = [{"features": _spectrogram(repository, *case)} for case in model.cases]
    axes = {"features": {0: "batch"}}
    export(network, lambda x: network(x)[0], path, inputs[-1], axes, ["encoded"])
    # ONNX Runtime's LayerNormalization loses digits here, which leaves it 5e-4 from these.
    with torch.no_grad():
        exact = [network.double()(each["features"].double())[0].float() for each in inputs]
    np.savez(path.with_name(EXACT), *exact)
    return list(map(arrays, inputs))


def whisper_decoder(model: Model, path: Path, repository: str) -> list[Feeds]:
    network = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(repository)
    words = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    prompt = transformers.AutoTokenizer.from_pretrained(repository).convert_tokens_to_ids(words)
    starts = [
        (torch.tensor([prompt] * batch), network.model.encoder(_spectrogram(repository, batch))[0])
        for (batch,) in model.cases
    ]
    return export_decoder(network, path, starts)


def wav2vec2(model: Model, path: Path, repository: str) -> list[Feeds]:
    network = transformers.AutoModelForCTC.from_pretrained(repository)
    inputs = [{"audio": torch.from_numpy(_speech(*case))} for case in model.cases]
    axes = {"audio": {0: "batch", 1: "samples"}}
    export(network, lambda x: network(x)[0], path, inputs[-1], axes, ["logits"])
    return list(map(arrays, inputs))


def silero(model: Model, path: Path) -> list[Feeds]:
    package = importlib.metadata.distribution("silero-vad")
    shutil.copyfile(str(package.locate_file("silero_vad/data/silero_vad.onnx")), path)

    def inputs(batch: int, rate: int) -> dict[str, Any]:
        # 32 ms with the 4 ms before them, from within the first word.
        chunk = _speech(batch, 4576)[:, 4000 :: 16000 // rate]
        return {
            "input": chunk,
            "state": np.zeros((2, batch, 128), np.float32),
            "sr": np.array(rate),
        }

    return [inputs(*case) for case in model.cases]
