"""Every version and type of the domain ai.onnx.ml."""

import numpy as np

from testing.cases import mapping
from testing.matrix import SHAPES, Matrix, Oracle

matrix = Matrix(__file__)

WORDS = ["tenon", "a", "榫"]
NUMBERS = [2, 0, -3]


def floats(cell, count):
    return cell.tensor("float32", [count], -1, 1).tolist()


def vocabulary(is_text, integers, strings):
    return {strings: WORDS} if is_text else {integers: NUMBERS}


def labels(cell, integers):
    return vocabulary(cell.element("T2") == "string", integers, "classlabels_strings")


@matrix.recipe("ArrayFeatureExtractor")
def array_feature_extractor(cell):
    for shape in [(5,), (3, 5), (2, 3, 5)]:
        yield cell.node([cell.tensor("T", shape), np.array([[4, 0], [0, 2]])])


@matrix.recipe("Binarizer")
def binarizer(cell):
    for shape in SHAPES:
        yield cell.node([cell.tensor("T", shape)], threshold=1.0)


@matrix.recipe("CastMap")
def cast_map(cell):
    cast_to = "TO_" + cell.element("T2").upper().removesuffix("32")
    if cell.element("T1") == "string":
        # ONNX Runtime takes no such map from Python.
        x = mapping({3: "12", 1: "-3"}, np.int64, object)
        expected = np.array([["-3", "12"]]).astype(cell.dtype("T2"))
        yield cell.node([x], cast_to=cast_to, expected=[expected])
    x = mapping({3: 1.75, 1: -3.5}, np.int64, np.float32)
    for form in ("DENSE", "SPARSE"):
        yield cell.node([x], cast_to=cast_to, map_form=form, max_map=5)


def translated(cell):
    """The input of an operator that turns either of its two types into the other."""
    from_text = (cell.element(cell.focus) == "string") == (cell.focus == "T1")
    return cell.tensor("string" if from_text else "int64", (3, 7))


@matrix.recipe("CategoryMapper")
def category_mapper(cell):
    yield cell.node([translated(cell)], cats_int64s=NUMBERS, cats_strings=WORDS)


@matrix.recipe("DictVectorizer")
def dict_vectorizer(cell):
    values = cell.element(cell.focus)
    keys = cell.types["T1"].map_key if cell.focus == "T1" else "int64"
    keys = "string" if values == "int64" else keys
    words = WORDS if keys == "string" else NUMBERS
    a, b = cell.tensor(values, [2]).tolist()
    yield cell.node(
        [mapping({words[2]: a, words[0]: b}, cell.dtype(keys), cell.dtype(values))],
        expected=[np.array([[b, "" if values == "string" else 0, a]], cell.dtype(values))],
        **{f"{keys}_vocabulary": words},
    )


@matrix.recipe("FeatureVectorizer")
def feature_vectorizer(cell):
    inputs = [cell.tensor("T1", (3, width)) for width in (2, 5, 1)]
    yield cell.node(inputs, inputdimensions=[2, 3, 4])


@matrix.recipe("Imputer")
def imputer(cell):
    x = cell.tensor("T", (9, 3), -1, 1).round()
    if "int" in cell.element("T"):
        yield cell.node([x], imputed_value_int64s=[5, 6, 7], replaced_value_int64=-1)
    else:
        yield cell.node([x], imputed_value_floats=[5.0, 6.0, 7.0], replaced_value_float=-1.0)


@matrix.recipe("LabelEncoder")
def label_encoder(cell):
    if cell.has("classes_strings"):
        yield cell.node([translated(cell)], classes_strings=WORDS)
        return
    keys = np.array(WORDS if cell.element("T1") == "string" else NUMBERS, cell.dtype("T1"))
    values = cell.tensor("T2", [4])
    x = np.concatenate([keys[::-1], np.array(["?" if keys.dtype == object else 9], keys.dtype)])
    expected = [values[[2, 1, 0, 3]]]
    if cell.has("keys_tensor"):
        tables = {"keys_tensor": keys, "values_tensor": values[:3], "default_tensor": values[3:]}
    else:
        key, value = (cell.element(each).removesuffix("32") for each in ("T1", "T2"))
        tables = {
            f"keys_{key}s": keys.tolist(),
            f"values_{value}s": values[:3].tolist(),
            f"default_{value}": values.tolist()[3],
        }
    yield cell.node([x], expected=expected, **tables)


@matrix.recipe("LinearClassifier")
def linear_classifier(cell):
    yield cell.node(
        [cell.tensor("T1", (9, 5))],
        outputs=2,
        coefficients=floats(cell, 15),
        intercepts=floats(cell, 3),
        **labels(cell, "classlabels_ints"),
    )


def as_float32(cell, x, **attributes):
    """A node that gives what ONNX Runtime makes of the input as float32."""
    return cell.node([x], like=cell.node([x.astype(np.float32)], **attributes), **attributes)


@matrix.recipe("LinearRegressor")
def linear_regressor(cell):
    x = cell.tensor("T", (9, 5))
    yield as_float32(cell, x, coefficients=floats(cell, 10), intercepts=floats(cell, 2), targets=2)


@matrix.recipe("Normalizer")
def normalizer(cell):
    for norm in ("MAX", "L1", "L2"):
        yield cell.node([cell.tensor("T", (9, 5))], norm=norm)


@matrix.recipe("OneHotEncoder")
def one_hot_encoder(cell):
    categories = vocabulary(cell.element("T") == "string", "cats_int64s", "cats_strings")
    for shape in SHAPES:
        yield cell.node([cell.tensor("T", shape)], **categories)


@matrix.recipe("Scaler")
def scaler(cell):
    for count in (1, 5):
        x = cell.tensor("T", (9, 5))
        yield cell.node([x], offset=floats(cell, count), scale=floats(cell, count))


RADIAL = {"kernel_type": "RBF", "kernel_params": [0.05, 0.0, 3.0]}


@matrix.recipe("SVMClassifier")
def svm_classifier(cell):
    yield cell.node(
        [cell.tensor("T1", (9, 5))],
        outputs=2,
        vectors_per_class=[1, 2, 1],
        support_vectors=floats(cell, 20),
        coefficients=floats(cell, 8),
        rho=floats(cell, 3),
        **RADIAL,
        **labels(cell, "classlabels_ints"),
    )


@matrix.recipe("SVMRegressor")
def svm_regressor(cell):
    yield as_float32(
        cell,
        cell.tensor("T", (9, 5)),
        n_supports=4,
        support_vectors=floats(cell, 20),
        coefficients=floats(cell, 4),
        rho=[0.5],
        **RADIAL,
    )


@matrix.recipe("TreeEnsemble")
def tree_ensemble(cell):
    x = cell.tensor("T", (9, 2))
    weights = cell.tensor("T", [3])
    leaves = np.where(x[:, 0] <= 1, np.where(x[:, 1] > -1, 0, 1), 2)
    yield cell.node(
        [x],
        expected=[np.diag(weights)[leaves]],
        n_targets=3,
        tree_roots=[0],
        nodes_modes=np.array([0, 3], np.uint8),
        nodes_featureids=[0, 1],
        nodes_splits=np.array([1, -1], x.dtype),
        nodes_truenodeids=[1, 0],
        nodes_trueleafs=[0, 1],
        nodes_falsenodeids=[2, 1],
        nodes_falseleafs=[1, 1],
        leaf_targetids=[0, 1, 2],
        leaf_weights=weights,
    )


def listed_tree(cell, prefix):
    return {
        "nodes_treeids": [0] * 5,
        "nodes_nodeids": [0, 1, 2, 3, 4],
        "nodes_modes": ["BRANCH_LEQ", "BRANCH_GT", "LEAF", "LEAF", "LEAF"],
        "nodes_featureids": [0, 1, 0, 0, 0],
        "nodes_values": [1.0, -1.0, 0.0, 0.0, 0.0],
        "nodes_truenodeids": [1, 2, 0, 0, 0],
        "nodes_falsenodeids": [4, 3, 0, 0, 0],
        f"{prefix}_treeids": [0] * 3,
        f"{prefix}_nodeids": [2, 3, 4],
        f"{prefix}_ids": [0, 1, 2],
        f"{prefix}_weights": floats(cell, 3),
    }


def before_deprecation(cell, x, **attributes):
    """No other engine runs the deprecated version, which means what the one before did."""
    like = cell.node([x.astype(np.float32)], opset=3, oracle=Oracle.ONNXRUNTIME, **attributes)
    return cell.node([x], like=like, **attributes)


@matrix.recipe("TreeEnsembleClassifier")
def tree_ensemble_classifier(cell):
    attributes = listed_tree(cell, "class") | labels(cell, "classlabels_int64s")
    attributes["base_values"] = floats(cell, 3)
    yield before_deprecation(cell, cell.tensor("T1", (9, 2)), outputs=2, **attributes)


@matrix.recipe("TreeEnsembleRegressor")
def tree_ensemble_regressor(cell):
    x = cell.tensor("T", (9, 2))
    yield before_deprecation(cell, x, n_targets=3, **listed_tree(cell, "target"))


@matrix.recipe("ZipMap")
def zip_map(cell):
    is_text = cell.types["T"].map_key == "string"
    for shape in [(3,), (2, 3)]:
        keys = vocabulary(is_text, "classlabels_int64s", "classlabels_strings")
        yield cell.node([cell.tensor("float32", shape)], **keys)


test_matrix = matrix.test()
