"""A model whose operators were all listed in a tenon_runtime loads and runs."""

import json
from collections import defaultdict
from pathlib import Path

import onnx
import pytest

from codegen import loader
from testing.cases.command import MODES, tenon
from testing.conformance.suite import CANNOT_PASS, DATA, FOLDERS, load_model, verify
from testing.conformance.variants import EDITS, write_variant

LINES = Path("testing/deploy/selection/closures.jsonl").read_text().splitlines()
TARGETS = list(map(json.loads, LINES))
SPECS = {target["spec"]: loader.load(Path(target["spec"])) for target in TARGETS}
NAMES = {path: f"{spec.domain}.{spec.name}" for path, spec in SPECS.items()}
BRINGS = {NAMES[each["spec"]]: {NAMES[path] for path in each["brings"]} for each in TARGETS}
# As //tools/deploy:frontend_ops.
ALWAYS = [".Cast", ".Reshape"]


def operators(graph):
    for node in graph.node:
        yield f"{node.domain}.{node.op_type}"
        for attribute in node.attribute:
            yield from operators(attribute.g)


def selection(model):
    listed = [*operators(model.graph), *ALWAYS]
    return f" {' '.join(sorted(set().union(*(BRINGS[name] for name in listed))))} "


def failures(folders, monkeypatch, *options):
    groups = defaultdict(list)
    for folder in folders:
        groups[selection(load_model(folder))].append(folder)
    for chosen, group in groups.items():
        monkeypatch.setenv("CHOSEN_OPS", chosen)
        yield from (f"{each.name}: {why}" for each, why in verify(group, *options).items() if why)


@pytest.mark.parametrize(
    ("edit", "mode"),
    [
        (None, "optimized"),
        (None, "unoptimized"),
        ("weights", "optimized"),
        ("unranked", "optimized"),
    ],
)
def test_the_suite(edit, mode, tmp_path, monkeypatch):
    folders = [each for each in FOLDERS if each.name not in CANNOT_PASS]
    if edit:
        folders = [write_variant(each, EDITS[edit], tmp_path) for each in folders]
    assert not "\n".join(failures(folders, monkeypatch, *MODES[mode]))


@pytest.mark.parametrize("name", ["densenet121", "inception_v2", "shufflenet", "squeezenet"])
def test_a_whole_network(name, monkeypatch):
    path = DATA / f"light/light_{name}.onnx"
    monkeypatch.setenv("CHOSEN_OPS", selection(onnx.load(path)))
    assert "mean" in tenon("run", path, "--random").stdout


def test_an_operator_that_is_not_chosen_is_missed(monkeypatch):
    monkeypatch.setenv("CHOSEN_OPS", " .Sub ")
    (why,) = verify([DATA / "node/test_add"]).values()
    assert "Add" in why


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: NAMES[target["spec"]])
def test_emits_has_every_class_that_an_upgrade_could_build(target):
    included = {header.removesuffix("_op.h") + ".yaml" for header in target["includes"]}
    assert included == set(target["brings"])
