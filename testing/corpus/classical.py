"""Pipelines from skl2onnx, and boosted trees from onnxmltools."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
import onnxmltools
import skl2onnx
import xgboost
from numpy.typing import NDArray
from onnxmltools.convert.common.data_types import FloatTensorType
from sklearn import (
    cluster,
    decomposition,
    ensemble,
    gaussian_process,
    linear_model,
    naive_bayes,
    neighbors,
    neural_network,
    preprocessing,
    svm,
)
from sklearn.feature_extraction import FeatureHasher, text
from sklearn.pipeline import make_pipeline

from testing.corpus.entries import Entry, root

_RANDOM = np.random.default_rng(0)
_ROWS = _RANDOM.normal(size=(90, 6)).astype(np.float32)
_LABELS = np.digitize(_ROWS[:, 0] + _ROWS[:, 1], [-0.5, 0.5])
_WORDS = ["Red", "fish,", "blue", "a", "ferry", "leaves", "at", "8", "café", "hot-oven", "the"]
_TEXTS = np.array([" ".join(_RANDOM.choice(_WORDS, 1 + i % 7)) for i in range(90)], object)
_BY_CDIST = {"optim": "cdist"}

# Each with the options of its converter.
_ON_ROWS: dict[str, tuple[Any, dict[str, str] | None]] = {
    "logistic": (
        make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression()),
        None,
    ),
    "pca svc": (make_pipeline(decomposition.PCA(3), svm.SVC()), None),
    "forest": (ensemble.RandomForestClassifier(8), None),
    "boosting": (ensemble.GradientBoostingRegressor(n_estimators=8), None),
    "isolation": (ensemble.IsolationForest(n_estimators=4), None),
    "mlp": (neural_network.MLPClassifier([8]), None),
    "bayes": (naive_bayes.GaussianNB(), None),
    "kmeans": (cluster.KMeans(3), None),
    "neighbours": (neighbors.KNeighborsClassifier(), None),
    "neighbours cdist": (neighbors.KNeighborsRegressor(), _BY_CDIST),
    "gaussian process cdist": (gaussian_process.GaussianProcessRegressor(alpha=0.1), _BY_CDIST),
}
_ON_TEXTS = {
    "counts": make_pipeline(text.CountVectorizer(), naive_bayes.MultinomialNB()),
    "tfidf": make_pipeline(text.TfidfVectorizer(), linear_model.LogisticRegression()),
    "bigrams": text.TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
    "stop words": text.CountVectorizer(stop_words=["the", "at"], binary=True),
    "characters": text.CountVectorizer(analyzer="char", ngram_range=(1, 2)),
}
_TREES = {
    "lightgbm classifier": lightgbm.LGBMClassifier(n_estimators=8, min_child_samples=4),
    "lightgbm regressor": lightgbm.LGBMRegressor(n_estimators=8, min_child_samples=4),
    "xgboost classifier": xgboost.XGBClassifier(n_estimators=8),
    "xgboost regressor": xgboost.XGBRegressor(n_estimators=8),
}


def _entry(name: str, model: onnx.ModelProto, x: NDArray[Any], folder: Path) -> Entry:
    onnx.save(model, path := folder / "model.onnx")
    return Entry(name, path.relative_to(root()), {model.graph.input[0].name: x})


def _on_rows(name: str, folder: Path) -> Iterator[Entry]:
    estimator, options = _ON_ROWS[name]
    estimator.fit(_ROWS[:70], _LABELS[:70])
    opsets = {"": 21, "ai.onnx.ml": 3} if name == "isolation" else None
    model = skl2onnx.to_onnx(estimator, _ROWS, options=options, target_opset=opsets)
    yield _entry(f"skl2onnx {name}", model, _ROWS[70:], folder)


def _on_texts(name: str, folder: Path) -> Iterator[Entry]:
    model = skl2onnx.to_onnx(_ON_TEXTS[name].fit(_TEXTS[:70], _LABELS[:70]), _TEXTS)
    # Otherwise ONNX Runtime asks the system for one that it may lack.
    for node in model.graph.node:
        if node.op_type == "StringNormalizer":
            node.attribute.append(onnx.helper.make_attribute("locale", "C.UTF-8"))
    yield _entry(f"skl2onnx {name}", model, _TEXTS[70:], folder)


def _hashed(folder: Path) -> Iterator[Entry]:
    words = _RANDOM.choice(_WORDS, (20, 3)).astype(object)
    hasher = FeatureHasher(8, input_type="string").fit(words)
    yield _entry("skl2onnx hasher", skl2onnx.to_onnx(hasher, words), words, folder)


def _trees(name: str, folder: Path) -> Iterator[Entry]:
    convert = getattr(onnxmltools, f"convert_{name.split()[0]}")
    types = [("x", FloatTensorType([None, _ROWS.shape[1]]))]
    model = convert(_TREES[name].fit(_ROWS[:70], _LABELS[:70]), initial_types=types)
    yield _entry(f"onnxmltools {name}", model, _ROWS[70:], folder)


def groups() -> dict[str, Callable[[Path], Iterator[Entry]]]:
    makers = (_on_rows, _ON_ROWS), (_on_texts, _ON_TEXTS), (_trees, _TREES)
    made = {name: partial(make, name) for make, names in makers for name in names}
    return {"hasher": _hashed, **made}
