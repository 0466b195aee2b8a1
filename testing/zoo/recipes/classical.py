"""scikit-learn's pipelines, fitted to its wine and diabetes data and converted by skl2onnx."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import skl2onnx
from sklearn import compose, datasets, ensemble, impute, linear_model, preprocessing, svm
from sklearn.base import is_classifier
from sklearn.pipeline import make_pipeline

from testing.zoo.models import Feeds, Model


def _steps(name: str) -> list[Any]:
    scale, logistic = preprocessing.StandardScaler(), linear_model.LogisticRegression()
    encoders = compose.make_column_transformer(
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), [4]),
        (preprocessing.OrdinalEncoder(), [4]),
        (preprocessing.KBinsDiscretizer(4, encode="onehot-dense", strategy="uniform"), [0, 6]),
        (make_pipeline(impute.SimpleImputer(), preprocessing.Normalizer()), [1, 2, 9]),
    )
    return {
        "forest": [ensemble.RandomForestClassifier(random_state=0)],
        "boosting": [ensemble.GradientBoostingRegressor(random_state=0)],
        "logistic": [scale, logistic],
        "ridge": [preprocessing.PolynomialFeatures(), linear_model.Ridge()],
        "svc": [scale, svm.SVC(probability=True, random_state=0)],
        "svr": [scale, svm.SVR()],
        "encoders": [encoders, ensemble.ExtraTreesClassifier(20, random_state=0)],
    }[name]


def pipeline(model: Model, path: Path, name: str) -> list[Feeds]:
    fitted = make_pipeline(*_steps(name))
    data = datasets.load_wine() if is_classifier(fitted) else datasets.load_diabetes()
    x = data.data.astype(np.float32)
    fitted.fit(x, data.target_names[data.target] if is_classifier(fitted) else data.target)
    onnx.save(skl2onnx.to_onnx(fitted, x), path)
    return [{"X": x[::3][:rows]} for (rows,) in model.cases]
