"""A model with its inputs, and what a test can assert of it."""

import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx

from testing.cases.command import MODES, tenon, verify_on_emulator
from testing.cases.seeds import keep_seed
from testing.cases.values import Value, to_proto


def _write(path: Path, value: Value, declared: onnx.ValueInfoProto) -> None:
    proto = to_proto(value, declared.type)
    proto.name = declared.name
    path.write_bytes(proto.SerializeToString())


def _steps_of_chain(attributes: str) -> list[str]:
    values = dict(re.findall(r"(\w+)=\[?([\w,]*\w)", attributes))
    return [values.get(step, step) for step in values["steps"].split(",")]


@dataclass(frozen=True)
class Case:
    # Forms of one model that must all behave alike, by name. The first says the most.
    forms: dict[str, onnx.ModelProto]
    feeds: dict[str, Value]

    @property
    def model(self) -> onnx.ModelProto:
        return next(iter(self.forms.values()))

    def check(self, *expected: Value, rtol: float = 1e-5, atol: float = 1e-7) -> None:
        """Every form gives these outputs, with and without optimisation."""
        with tempfile.TemporaryDirectory() as scratch:
            folders = [self.lay_out(Path(scratch, form), form, expected) for form in self.forms]
            for mode in MODES.values():
                tenon("verify", *folders, "--rtol", rtol, "--atol", atol, *mode)
            verify_on_emulator(folders, "--rtol", rtol, "--atol", atol)

    def refused(self, pattern: str) -> None:
        """Every form fails to load or to run, and the first with an error that matches.

        The others may word it differently, since they know less when they load.
        """
        with tempfile.TemporaryDirectory() as scratch:
            for form, model in self.forms.items():
                folder = self.lay_out(Path(scratch, form), form, ())
                inputs = [
                    f"--input={name}={folder}/test_data_set_0/input_{index}.pb"
                    for index, name in enumerate(self.feeds)
                ]
                for mode in MODES.values():
                    error = tenon("run", folder / "model.onnx", *inputs, *mode, status=1).stderr
                    if model is self.model and not re.search(pattern, error):
                        raise AssertionError(f"{error}does not match {pattern}")

    def inspect(self, *options: str) -> Any:
        """What `tenon inspect --json` says of the first form."""
        with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
            onnx.save(self.model, file.name)
            return json.loads(tenon("inspect", file.name, "--json", *options).stdout)

    def optimized_ops(self, *, whole_chains: bool = False) -> list[str]:
        """The operators of the graph that runs, in order, as "Conv" or "tenon.Linear".

        An elementwise chain is listed as its steps, which show what the other passes left.
        """
        ops: list[str] = []
        for node in self.inspect("--optimized")["nodes"]:
            is_opened = node["op"] == "tenon.ElementwiseChain" and not whole_chains
            ops += _steps_of_chain(node["attributes"]) if is_opened else [node["op"]]
        return ops

    def lay_out(self, folder: Path, form: str, outputs: Sequence[Value]) -> Path:
        """Writes a folder in the layout of ONNX's backend tests."""
        model = self.forms[form]
        data = folder / "test_data_set_0"
        data.mkdir(parents=True)
        onnx.save(model, folder / "model.onnx")
        keep_seed(model, self.feeds)
        inputs = {each.name: each for each in model.graph.input}
        for index, (name, value) in enumerate(self.feeds.items()):
            _write(data / f"input_{index}.pb", value, inputs[name])
        for index, value in enumerate(outputs):
            _write(data / f"output_{index}.pb", value, model.graph.output[index])
        return folder
