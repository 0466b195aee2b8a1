"""The operators that encode, scale and gather features, and those that take or give maps."""

import numpy as np
import pytest

from testing.cases import constant, mapping, node, parse, tenon

NAN, INF = float("nan"), float("inf")


def f32(values):
    return np.array(values, np.float32)


def strings(values):
    return np.array(values, object)


def ml(op, *inputs, opset=4, **attributes):
    return node(f"ai.onnx.ml.{op}", inputs, opset=opset, **attributes)


OTHER_NAN = np.array([0xFFC00001], np.uint32).view(np.float32)
AB = {"keys_strings": ["a", "b"]}

VALUES = {
    "a vector is one row to pick from": (
        ml("ArrayFeatureExtractor", f32([5, 6, 7]), [2, 2, 0]),
        f32([[7, 7, 5]]),
    ),
    "a scalar index keeps the axis": (
        ml("ArrayFeatureExtractor", f32([[5, 6], [7, 8]]), 1),
        f32([[6], [8]]),
    ),
    "small, large and negative keys mix": (
        ml(
            "LabelEncoder",
            [0, 1, 11, 12, -3, -1],
            keys_int64s=[12, -3, 11],
            values_int64s=[5, 6, 7],
        ),
        np.int64([-1, -1, 7, 5, 6, -1]),
    ),
    "labels are picked by a column of indices": (
        ml("ArrayFeatureExtractor", constant(strings(["no", "yes"])), [[1], [0], [1]]),
        strings([["yes", "no", "yes"]]),
    ),
    "no indices": (ml("ArrayFeatureExtractor", f32([[5, 6]]), np.zeros(0, np.int64)), f32([[]])),
    "NaN and the threshold itself are not above it": (
        ml("Binarizer", f32([NAN, 0, -0.0, 1e-45, INF])),
        f32([0, 0, 0, 1, 1]),
    ),
    "a large integer is compared exactly": (
        ml("Binarizer", [2**60, 2**60 + 1], threshold=2.0**60),
        np.array([0, 1]),
    ),
    "a map is sorted by key": (
        ml("CastMap", mapping({9: "1e3", -4: "-0.5", 2: "7"}, np.int64, object)),
        f32([[-0.5, 7, 1000]]),
    ),
    "an empty map of strings": (ml("CastMap", mapping({}, np.int64, object)), f32([[]])),
    "categories to integers": (
        ml("CategoryMapper", strings("b"), cats_strings=["a"], cats_int64s=[1], default_int64=7),
        np.array(7),
    ),
    "a key outside the vocabulary is ignored": (
        ml(
            "DictVectorizer",
            mapping({"z": 1, "b": 2**60 + 1}, object, np.int64),
            string_vocabulary=["a", "b"],
        ),
        np.array([[0, 2**60 + 1]]),
    ),
    "an empty map gives zeros": (
        ml("DictVectorizer", mapping({}, np.int64, np.float64), int64_vocabulary=[4, 5]),
        np.zeros((1, 2)),
    ),
    "vectors are rows, cut or padded": (
        ml("FeatureVectorizer", [1, 2], [3, 4], inputdimensions=[3, 1]),
        f32([[1, 2, 0, 3]]),
    ),
    "without dimensions each input keeps its width": (
        ml("FeatureVectorizer", [[1], [2]], np.zeros((2, 0), np.int64), [[[3, 4]], [[5, 6]]]),
        f32([[1, 3, 4], [2, 5, 6]]),
    ),
    "NaN is imputed by feature": (
        ml(
            "Imputer",
            np.array([[[NAN, 0], [0.1, NAN]]]),
            imputed_value_floats=[5.0, 6.0],
            replaced_value_float=NAN,
        ),
        np.array([[[5, 0], [0.1, 6]]]),
    ),
    "one value is imputed everywhere": (
        ml("Imputer", f32([[0, NAN, -0.0]]), imputed_value_floats=[5.0]),
        f32([[5, NAN, 5]]),
    ),
    "a marker beyond int32 matches nothing": (
        ml("Imputer", np.int32([0, 1]), imputed_value_int64s=[5], replaced_value_int64=2**32),
        np.int32([0, 1]),
    ),
    "version 1 numbers its classes": (
        ml("LabelEncoder", strings(["b", "?", "a"]), opset=1, classes_strings=["a", "b"]),
        np.array([1, -1, 0]),
    ),
    "version 1 indexes its classes": (
        ml("LabelEncoder", [1, -1, 2], opset=1, classes_strings=["a", "b"]),
        strings(["b", "_Unused", "_Unused"]),
    ),
    "the last of equal keys counts": (
        ml("LabelEncoder", [3], keys_int64s=[3, 3], values_int64s=[1, 2]),
        np.array([2]),
    ),
    "all NaNs are one key, and both zeros": (
        ml(
            "LabelEncoder",
            np.concatenate([OTHER_NAN, f32([-0.0, INF])]),
            keys_floats=[0.0, NAN],
            values_int64s=[1, 2],
        ),
        np.array([2, 1, -1]),
    ),
    "neighbouring large keys differ": (
        ml("LabelEncoder", [2**60, 2**60 + 1], keys_int64s=[2**60 + 1], values_int64s=[1]),
        np.array([-1, 1]),
    ),
    "a tensor of values has a default": (
        ml("LabelEncoder", strings(["b", "?"]), **AB, values_tensor=np.int16([4, 5])),
        np.int16([5, -1]),
    ),
    "an empty table": (
        ml("LabelEncoder", [1], keys_int64s=[], values_int64s=[]),
        np.array([-1]),
    ),
    "the maximum keeps its sign": (
        ml("Normalizer", f32([[1, -4, 2], [-1, -2, -4], [0, -1, 0]])),
        f32([[0.5, -2, 1], [1, 2, 4], [0, -1, 0]]),
    ),
    "L1 sums magnitudes": (ml("Normalizer", [1, -3], norm="L1"), f32([0.25, -0.75])),
    "L2 does not overflow or vanish": (
        ml("Normalizer", f32([[3e30, -4e30], [3e-30, 4e-30], [0, 0]]), norm="L2"),
        f32([[0.6, -0.8], [0.6, 0.8], [0, 0]]),
    ),
    "floats are truncated to categories": (
        ml("OneHotEncoder", f32([1.7, -0.5, NAN, 1e30]), cats_int64s=[1, 0]),
        f32([[1, 0], [0, 1], [0, 0], [0, 0]]),
    ),
    "a large integer loses its offset exactly": (
        ml("Scaler", [[2**31 + 1, 3]], offset=[2.0**31, 1.0], scale=[2.0]),
        f32([[2, 4]]),
    ),
    "a scalar is scaled without an offset": (ml("Scaler", f32(3), scale=[2.0]), f32(6)),
    "no rows give no maps": (
        ml("ZipMap", np.zeros((0, 2), np.float32), classlabels_int64s=[1, 2]),
        [],
    ),
    "constant rows give maps": (
        ml("ZipMap", constant(f32([[1, 2], [3, 4]])), classlabels_strings=["b", "a"]),
        [{"b": 1.0, "a": 2.0}, {"b": 3.0, "a": 4.0}],
    ),
}


@pytest.mark.parametrize("name", VALUES)
def test_values(name):
    case, expected = VALUES[name]
    case.check(expected)


def test_the_command_reads_a_map_and_saves_a_sequence_of_maps(tmp_path):
    case = parse(
        """g (map(string, float[]) x) => (seq(map(int64, float[])) y) {
            row = ai.onnx.ml.DictVectorizer<string_vocabulary = ["a", "b"]>(x)
            y = ai.onnx.ml.ZipMap<classlabels_int64s = [7, 8]>(row)
        }""",
        opset=1,
        x=mapping({"b": 2.5}, object, np.float32),
    )
    case.check([{7: 0.0, 8: 2.5}])
    case.lay_out(tmp_path, "parsed", ())
    feed = f"--input=x={tmp_path}/test_data_set_0/input_0.pb"
    tenon("run", tmp_path / "model.onnx", feed, "--output-dir", tmp_path)
    assert np.load(tmp_path / "y@0@keys.npy").tolist() == [7, 8]
    assert np.load(tmp_path / "y@0@values.npy").tolist() == [0, 2.5]


X = f32([[1, 2, 3]])
ONE_TO_TWO = mapping({1: 2}, np.int64, np.float32)

REFUSALS = [
    (ml("ArrayFeatureExtractor", X, [3]), "out of range"),
    (ml("CastMap", ONE_TO_TWO, map_form="SPARSE"), "key 1 is out of range"),
    (ml("CastMap", ONE_TO_TWO, map_form="SPARSE", max_map=-1), "negative"),
    (ml("CastMap", mapping({1: "one"}, np.int64, object)), "not a number"),
    (ml("CategoryMapper", [1], cats_int64s=[1, 2], cats_strings=["a"]), "has 2 items"),
    (ml("DictVectorizer", ONE_TO_TWO, string_vocabulary=["a"]), "cannot look up int64"),
    (ml("DictVectorizer", ONE_TO_TWO), "exactly one"),
    (ml("FeatureVectorizer", X, X, inputdimensions=[3]), "1 items for 2 inputs"),
    (ml("FeatureVectorizer", X, X.T, inputdimensions=[3, 1]), "1 and 3 rows"),
    (ml("Imputer", X, imputed_value_int64s=[1]), "needs `imputed_value_floats`"),
    (ml("Imputer", X, imputed_value_floats=[1.0, 2.0]), "3 features"),
    (ml("Imputer", np.int32([0]), imputed_value_int64s=[2**31]), "does not fit"),
    (ml("LabelEncoder", [1], **AB, values_int64s=[1, 2]), "the keys are string"),
    (ml("LabelEncoder", strings("a"), **AB, values_int64s=[1]), "2 keys but 1 values"),
    (ml("LabelEncoder", strings("a"), **AB), r"exactly one of the attributes `values_\*`"),
    (ml("LabelEncoder", strings("a"), **AB, values_tensor=np.uint8([1, 2])), "cannot be uint8"),
    (
        ml("LabelEncoder", strings("a"), **AB, values_int64s=[1, 2], default_tensor=f32([0])),
        "must be one int64",
    ),
    (ml("OneHotEncoder", [1, 5], cats_int64s=[1], zeros=0), "5 is not a category"),
    (ml("OneHotEncoder", strings(["a"]), cats_int64s=[1]), "cannot look up string"),
    (ml("Scaler", X, offset=[0.0, 0.0], scale=[1.0, 1.0]), "3 features"),
    (ml("ZipMap", X, classlabels_int64s=[1, 2]), "3 features"),
    (ml("ZipMap", X, classlabels_int64s=[1], classlabels_strings=["a"]), "exactly one"),
]


@pytest.mark.parametrize(("case", "error"), REFUSALS, ids=[error for _, error in REFUSALS])
def test_refusals(case, error):
    case.refused(error)


def test_a_default_label_must_fit_the_values():
    values = {"keys_int64s": [1], "values_tensor": np.int16([2])}
    ml("LabelEncoder", [3], opset=4, default_int64=70000, **values).refused("cannot hold")
