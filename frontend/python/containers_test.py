"""Maps and sequences of maps, through the operators that take and give them."""

import gc

import numpy as np
import onnx
import onnxruntime
import pytest

import tenon


def model(graph):
    header = '<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 3]>'
    return onnx.parser.parse_model(header + graph).SerializeToString()


PIPELINE = model("""
    g (map(string, float[]) x) => (string[1] label, seq(map(string, float[])) scores) {
        row = ai.onnx.ml.DictVectorizer<string_vocabulary = ["length", "width"]>(x)
        label, z = ai.onnx.ml.LinearClassifier<
            coefficients = [1.0, 0.0, 0.0, 1.0], intercepts = [0.0, 0.5],
            classlabels_strings = ["long", "wide"]>(row)
        scores = ai.onnx.ml.ZipMap<classlabels_strings = ["long", "wide"]>(z)
    }
""")
ZIP = model("""
    g (float[n, 2] x) => (seq(map(int64, float[])) y) {
        doubled = Add(x, x)
        y = ai.onnx.ml.ZipMap<classlabels_int64s = [7, -1]>(doubled)
    }
""")
CAST = model("""
    g (map(int64, string[]) x) => (string[1, n] y) {
        y = ai.onnx.ml.CastMap<cast_to = "TO_STRING">(x)
    }
""")


@pytest.mark.parametrize(
    ("entries", "label", "long", "wide"),
    [
        ({"width": 1.0, "length": 3.0}, "long", 3, 1.5),
        ({"width": 2, "height": np.float32(9)}, "wide", 0, 2.5),
        ({}, "wide", 0, 0.5),
    ],
)
def test_a_dict_goes_in_and_a_list_of_dicts_comes_out(entries, label, long, wide):
    labels, scores = tenon.InferenceSession(PIPELINE).run(None, {"x": entries})
    assert labels.tolist() == [label]
    assert scores == [{"long": long, "wide": wide}]


def test_types_are_named_as_in_onnxruntime():
    def types(session):
        return [each.type for each in session.get_inputs() + session.get_outputs()]

    assert types(tenon.InferenceSession(PIPELINE)) == types(onnxruntime.InferenceSession(PIPELINE))


def test_maps_follow_the_batch_and_outlive_the_session():
    session = tenon.InferenceSession(ZIP)
    batches = [np.arange(2 * rows, dtype=np.float32).reshape(rows, 2) for rows in (3, 0, 1)]
    results = [session.run(None, {"x": x})[0] for x in batches]
    del session
    gc.collect()
    assert results == [[{7: 0, -1: 2}, {7: 4, -1: 6}, {7: 8, -1: 10}], [], [{7: 0, -1: 2}]]


def test_a_map_may_change_its_size_between_runs():
    session = tenon.InferenceSession(CAST)
    for entries in ({2: "é", 1: "a"}, {}, {2**62: "z", -5: "", 0: "m"}):
        (row,) = session.run(None, {"x": entries})
        assert row.tolist() == [[entries[key] for key in sorted(entries)]]


@pytest.mark.parametrize(
    ("value", "error"),
    [
        ([1.0], "must be a dict"),
        ({1: 1.0}, "must hold strings"),
        ({"width": "one"}, "expected numbers"),
        ({"width": [1.0, 2.0]}, "must be scalars"),
    ],
)
def test_what_is_not_the_declared_map_is_refused(value, error):
    with pytest.raises(tenon.InvalidError, match=error):
        tenon.InferenceSession(PIPELINE).run(None, {"x": value})
