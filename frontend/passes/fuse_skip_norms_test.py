import json

import onnx
import pytest

from testing.cases import parse, tenon

LAYER, RMS = "y = LayerNormalization(sum, g, g)", "y = RMSNormalization(sum, g)"
SKIP = "y, , , sum = com.microsoft.Skip{}LayerNormalization(x, skip, g, g)"


@pytest.mark.parametrize(
    ("outputs", "nodes", "launches"),
    [
        ("y", f"sum = Add(x, skip) {LAYER}", 1),
        ("y, sum", f"sum = Add(x, skip) {RMS}", 1),
        ("y", f"biased = Add(g, x) sum = Add(skip, biased) {LAYER}", 1),
        ("y, biased", f"biased = Add(g, x) sum = Add(skip, biased) {LAYER}", 2),
        ("y, early", f"sum = Add(x, skip) early = Neg(sum) {LAYER}", 2),
        ("y, sum", SKIP.format(""), 1),
        ("y, sum", SKIP.format("Simplified"), 1),
        ("y, mean", "sum = Add(x, skip) y, mean = LayerNormalization(sum, g)", 2),
        ("y", "sum = Add(x, skip) y = LayerNormalization<axis = 1>(sum, g)", 2),
        ("y, sum", "sum = Add(x, skip) late = Neg(g) y = LayerNormalization(sum, late)", 3),
    ],
)
def test_steps_on_a_gpu(tmp_path, outputs, nodes, launches):
    graph = f"g (float[n, 3, 8] x, float[m, 3, 8] skip, float[8] g) => ({outputs}) {{ {nodes} }}"
    case = parse(graph, opset=1 if "microsoft" in nodes else 23)
    onnx.save(case.model, tmp_path / "model.onnx")
    report = tenon("inspect", tmp_path / "model.onnx", "--json", "--device=cuda").stdout
    assert [each["place"] for each in json.loads(report)["placement"]].count("cuda") == launches
    assert "tenon.AddLayerNormalization" not in case.optimized_ops()
