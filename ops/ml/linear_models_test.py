"""Linear models and support vector machines, and the transforms of their scores."""

import statistics

import numpy as np
import pytest

from testing.cases import node, onnxruntime_outputs

TRANSFORMS = ["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO"]
KERNELS = ["LINEAR", "POLY", "RBF", "SIGMOID"]


def f32(values):
    return np.array(values, np.float32)


def ml(op, x, **attributes):
    outputs = 2 if op.endswith("Classifier") else 1
    return node(f"ai.onnx.ml.{op}", [x], opset=1, outputs=outputs, **attributes)


def logistic(x):
    return f32(1 / (1 + np.exp(-np.array(x))))


class Draw:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.features = int(self.random.integers(1, 20))
        self.x = f32(self.random.normal(size=(100, self.features)))

    def floats(self, count):
        return self.random.uniform(-1, 1, count).tolist()

    def support(self, count, kernel):
        return {
            "support_vectors": self.floats(count * self.features),
            "kernel_type": kernel,
            "kernel_params": [1 / self.features, 0.25, 3.0],
        }


def check_like_onnxruntime(case):
    case.check(*onnxruntime_outputs(case), atol=1e-5)


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("classes", [2, 3, 37])
def test_random_linear_models(classes, transform):
    draw = Draw([classes, *transform.encode()])
    weights = {
        "coefficients": draw.floats(classes * draw.features),
        "intercepts": draw.floats(classes),
        "post_transform": transform,
    }
    labels = [f"class {i}" for i in range(classes)]
    check_like_onnxruntime(ml("LinearClassifier", draw.x, classlabels_strings=labels, **weights))
    check_like_onnxruntime(ml("LinearRegressor", draw.x, targets=classes, **weights))


@pytest.mark.parametrize("calibrated", [False, True])
@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("kernel", KERNELS)
def test_random_svm_classifiers(kernel, classes, calibrated):
    draw = Draw([classes, calibrated, *kernel.encode()])
    counts = draw.random.integers(1, 9, classes).tolist()
    pairs = classes * (classes - 1) // 2
    case = ml(
        "SVMClassifier",
        draw.x,
        classlabels_ints=list(range(10, 10 + classes)),
        vectors_per_class=counts,
        coefficients=draw.floats((classes - 1) * sum(counts)),
        rho=draw.floats(pairs),
        prob_a=draw.floats(pairs) if calibrated else None,
        prob_b=draw.floats(pairs) if calibrated else None,
        post_transform="SOFTMAX" if classes == 3 else "NONE",
        **draw.support(sum(counts), kernel),
    )
    check_like_onnxruntime(case)


@pytest.mark.parametrize("one_class", [0, 1])
@pytest.mark.parametrize("kernel", KERNELS)
def test_random_svm_regressors(kernel, one_class):
    draw = Draw([one_class, *kernel.encode()])
    weights = {"n_supports": 30, "coefficients": draw.floats(30), "rho": [0.125]}
    check_like_onnxruntime(
        ml("SVMRegressor", draw.x, one_class=one_class, **weights, **draw.support(30, kernel))
    )


def test_svms_without_vectors_are_linear():
    draw = Draw(0)
    common = {"rho": [0.5], "kernel_type": "RBF", "kernel_params": [1.0, 0.0, 0.0]}
    weights = draw.floats(3 * draw.features)
    check_like_onnxruntime(
        ml("SVMClassifier", draw.x, coefficients=weights, classlabels_ints=[7, 8, 9], **common)
    )
    check_like_onnxruntime(
        ml("SVMRegressor", draw.x, coefficients=weights[::3], n_supports=0, **common)
    )


def test_a_radial_kernel_is_accurate_far_from_the_origin():
    ml(
        "SVMRegressor",
        f32([[50_000, 30_001], [np.inf, 0]]),
        n_supports=1,
        support_vectors=[50_000.0, 30_000.0],
        coefficients=[1.0],
        rho=[0.0],
        kernel_type="RBF",
        kernel_params=[1.0, 0.0, 0.0],
    ).check(f32([[np.exp(-1)], [0]]))


SUMS = f32([[-2], [0], [0.25]])
ONE_SUM = {"coefficients": [1.0], "intercepts": [0.0]}


@pytest.mark.parametrize(
    ("transform", "scores"),
    [
        ("NONE", np.hstack([1 - SUMS, SUMS])),
        ("LOGISTIC", logistic(np.hstack([-SUMS, SUMS]))),
        ("SOFTMAX", logistic(2 * np.hstack([-SUMS, SUMS]))),
    ],
)
def test_two_classes_share_a_sum(transform, scores):
    ml(
        "LinearClassifier", SUMS, classlabels_ints=[5, 7], post_transform=transform, **ONE_SUM
    ).check(np.array([5, 5, 7]), scores)


@pytest.mark.parametrize("labels", [{"classlabels_ints": [5]}, {"classlabels_strings": ["a"]}])
def test_one_class_is_present_or_not(labels):
    # As ONNX Runtime 1.26 has it. 1.32 refuses a single label.
    present = (SUMS[:, 0] > 0).astype(np.int64)
    if "classlabels_strings" in labels:
        present = present.astype(str).astype(object)
    ml("LinearClassifier", SUMS, **labels, **ONE_SUM).check(present, SUMS)


def test_a_single_margin_is_transformed():
    ml(
        "SVMClassifier",
        SUMS,
        classlabels_ints=[5, 7],
        vectors_per_class=[1, 0],
        support_vectors=[1.0],
        coefficients=[1.0],
        rho=[0.0],
        post_transform="LOGISTIC",
    ).check(np.array([7, 7, 5]), logistic(np.hstack([-SUMS, SUMS])))


def test_a_single_target_is_transformed():
    ml("LinearRegressor", SUMS, post_transform="LOGISTIC", **ONE_SUM).check(logistic(SUMS))
    ml("SVMRegressor", SUMS, post_transform="LOGISTIC", coefficients=[1.0], rho=[0.0]).check(
        logistic(SUMS)
    )


def test_softmax_zero_leaves_zeros_out():
    x = f32([[0, 1, 1], [0, -200, 0], [0, 0, 0]])
    identity = np.eye(3).ravel().tolist()
    ml("LinearRegressor", x, coefficients=identity, targets=3, post_transform="SOFTMAX_ZERO").check(
        f32([[0, 0.5, 0.5], [0, 1, 0], [0, 0, 0]])
    )


def test_probit():
    x = f32([[0.001], [0.1], [0.3], [0.8], [0.99]])
    case = ml("LinearRegressor", x, post_transform="PROBIT", **ONE_SUM)
    check_like_onnxruntime(case)
    case.check(f32([[statistics.NormalDist().inv_cdf(p)] for p in x.flat]), rtol=2e-3)
    ml("LinearRegressor", f32([[0], [0.5], [1], [2]]), post_transform="PROBIT", **ONE_SUM).check(
        f32([[-np.inf], [0], [np.inf], [np.nan]])
    )


@pytest.mark.parametrize(("x", "rows"), [(f32([1, 2]), 1), (np.zeros((0, 2), np.int32), 0)])
def test_a_vector_is_one_sample_and_there_may_be_none(x, rows):
    ml("LinearClassifier", x, coefficients=[1.0, 0.0, 0.0, 1.0], classlabels_ints=[5, 7]).check(
        np.full(rows, 7), np.tile(f32([1, 2]), (rows, 1))
    )


VALID = {
    "LinearRegressor": {"coefficients": [1.0] * 2},
    "LinearClassifier": {"coefficients": [1.0] * 4, "classlabels_ints": [0, 1]},
    "SVMRegressor": {
        "n_supports": 2,
        "support_vectors": [1.0] * 4,
        "coefficients": [1.0] * 2,
        "rho": [0.0],
    },
    "SVMClassifier": {
        "classlabels_ints": [0, 1],
        "vectors_per_class": [1, 1],
        "support_vectors": [1.0] * 4,
        "coefficients": [1.0] * 2,
        "rho": [0.0],
    },
}


@pytest.mark.parametrize(
    ("op", "changes", "error"),
    [
        ("LinearRegressor", {"coefficients": [1.0] * 3}, "2 features, but `coefficients` is for 3"),
        ("LinearRegressor", {"coefficients": None}, "0 items"),
        ("LinearRegressor", {"targets": 3}, "do not make 3 rows"),
        ("LinearRegressor", {"intercepts": [0.0] * 2}, "`intercepts` has 2"),
        ("LinearClassifier", {"classlabels_ints": None}, "exactly one"),
        ("LinearClassifier", {"intercepts": [0.0] * 3}, "`intercepts` has 3"),
        ("LinearClassifier", {"intercepts": [0.0]}, "is for 4"),
        ("SVMRegressor", {"rho": None}, "`rho` is missing"),
        ("SVMRegressor", {"n_supports": 3}, "`coefficients` has 2"),
        ("SVMRegressor", {"support_vectors": [1.0] * 6}, "is for 3"),
        ("SVMRegressor", {"kernel_params": [1.0]}, "gamma, coef0 and degree"),
        ("SVMClassifier", {"vectors_per_class": [2]}, "`vectors_per_class` has 1"),
        ("SVMClassifier", {"vectors_per_class": [2**62, 2**62]}, "exceeds"),
        ("SVMClassifier", {"classlabels_ints": [0]}, "two classes"),
        ("SVMClassifier", {"coefficients": [1.0]}, "`coefficients` has 1"),
        ("SVMClassifier", {"rho": [0.0] * 2}, "`rho` has 2"),
        ("SVMClassifier", {"prob_a": [1.0]}, "`prob_b` has 0"),
    ],
)
def test_refusals(op, changes, error):
    ml(op, f32([[1, 2]]), **VALID[op] | changes).refused(error)
