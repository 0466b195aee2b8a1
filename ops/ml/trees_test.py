"""The three operators of decision trees."""

import operator
from collections import defaultdict

import numpy as np
import pytest

from testing.cases import node, onnxruntime_outputs

NAN, INF = float("nan"), float("inf")
# In the order of TreeEnsemble's numbers.
MODES = {
    "BRANCH_LEQ": operator.le,
    "BRANCH_LT": operator.lt,
    "BRANCH_GTE": operator.ge,
    "BRANCH_GT": operator.gt,
    "BRANCH_EQ": operator.eq,
    "BRANCH_NEQ": operator.ne,
}
MEMBER = len(MODES)
AGGREGATES = ["AVERAGE", "SUM", "MIN", "MAX"]
TRANSFORMS = ["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO"]
FEATURES = 5


def f32(values):
    return np.array(values, np.float32)


def regressor(x, **attributes):
    return node("ai.onnx.ml.TreeEnsembleRegressor", [x], opset=3, **attributes)


def classifier(x, **attributes):
    return node("ai.onnx.ml.TreeEnsembleClassifier", [x], opset=3, outputs=2, **attributes)


def ensemble(x, **attributes):
    return node("ai.onnx.ml.TreeEnsemble", [x], opset=5, **attributes)


def append(lists, prefix, **items):
    for name, item in items.items():
        lists[f"{prefix}_{name}"].append(item)


def random_samples(random):
    """Whole numbers, which often equal a threshold, and some NaN."""
    return f32(random.choice([-2, -1, 0, 1, 2, NAN], (300, FEATURES)))


def random_lists(random, prefix, targets, modes):
    """Trees of uneven depths. Each leaf weighs one or more of the targets."""
    lists = defaultdict(list)
    for tree in range(random.integers(1, 30)):
        depths = [0]
        for index, depth in enumerate(depths):
            is_leaf = random.random() < 0.15 * depth + 0.05
            append(
                lists,
                "nodes",
                treeids=tree,
                nodeids=index,
                modes="LEAF" if is_leaf else str(random.choice(modes)),
                featureids=random.integers(FEATURES),
                values=float(random.integers(-2, 3)),
                truenodeids=0 if is_leaf else len(depths),
                falsenodeids=0 if is_leaf else len(depths) + 1,
                missing_value_tracks_true=random.integers(2),
            )
            if not is_leaf:
                depths += [depth + 1] * 2
                continue
            for target in random.permutation(targets)[: random.integers(targets) + 1]:
                weight = random.uniform(-1, 1)
                append(lists, prefix, treeids=tree, nodeids=index, ids=target, weights=weight)
    return lists


def check_like_onnxruntime(case):
    case.check(*onnxruntime_outputs(case), atol=2e-6)


@pytest.mark.parametrize("targets", [1, 4])
@pytest.mark.parametrize("aggregate", AGGREGATES)
@pytest.mark.parametrize("modes", [4, 6])
def test_random_regressors(modes, aggregate, targets):
    random = np.random.default_rng([modes, targets, *aggregate.encode()])
    case = regressor(
        random_samples(random),
        n_targets=targets,
        aggregate_function=aggregate,
        base_values=random.random(targets).tolist(),
        **random_lists(random, "target", targets, list(MODES)[:modes]),
    )
    check_like_onnxruntime(case)


@pytest.mark.parametrize(
    ("classes", "transform"), [(2, "NONE"), (2, "LOGISTIC"), *((5, each) for each in TRANSFORMS)]
)
def test_random_classifiers(classes, transform):
    random = np.random.default_rng([classes, *transform.encode()])
    sums = 1 if classes == 2 else classes
    case = classifier(
        random_samples(random),
        classlabels_strings=list("abcde"[:classes]),
        post_transform=transform,
        base_values=random.random(sums).tolist(),
        **random_lists(random, "class", sums, list(MODES)),
    )
    check_like_onnxruntime(case)


def random_ensemble(random, targets):
    lists = defaultdict(list)

    def grow(depth):
        """Whether the new subtree is a leaf, and its position."""
        if random.random() < 0.15 * depth:
            append(lists, "leaf", targetids=random.integers(targets), weights=random.uniform(-1, 1))
            return 1, len(lists["leaf_weights"]) - 1
        position, mode = len(lists["nodes_modes"]), random.integers(MEMBER + 1)
        append(
            lists,
            "nodes",
            modes=mode,
            featureids=random.integers(FEATURES),
            splits=random.integers(-2, 3),
            missing_value_tracks_true=random.integers(2),
        )
        append(lists, "nodes", trueleafs=0, truenodeids=0, falseleafs=0, falsenodeids=0)
        if mode == MEMBER:
            lists["membership_values"] += [*random.choice(5, 2, replace=False) - 2, NAN]
        for side in ("true", "false"):
            is_leaf, child = grow(depth + 1)
            lists[f"nodes_{side}leafs"][position] = is_leaf
            lists[f"nodes_{side}nodeids"][position] = child
        return 0, position

    lists["tree_roots"] = [grow(0)[1] for _ in range(11)]
    tensors = {name: f32(lists[name]) for name in ("nodes_splits", "leaf_weights")}
    tensors["membership_values"] = f32(lists["membership_values"])
    return lists | tensors | {"nodes_modes": np.uint8(lists["nodes_modes"])}


def logistic(x):
    return 1 / (1 + np.exp(-np.array(x)))


@pytest.mark.parametrize("aggregate", range(4))
def test_random_ensembles(aggregate):
    random = np.random.default_rng(aggregate)
    x = random_samples(random)
    trees = random_ensemble(random, 3) | {"n_targets": 3, "aggregate_function": aggregate}
    # ONNX Runtime swaps the numbers of these two transforms, so it gives only the raw scores.
    (raw,) = onnxruntime_outputs(ensemble(x, **trees))
    softmax = np.exp(raw) / np.exp(raw).sum(axis=1, keepdims=True)
    for transform, expected in enumerate([raw, softmax, logistic(raw)]):
        ensemble(x, post_transform=transform, **trees).check(expected, atol=2e-6)


def stump(prefix, **changes):
    """One branch, which gives 1 if its test passes and otherwise 2."""
    return {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
        "nodes_featureids": [0, 0, 0],
        "nodes_values": [0.0, 0.0, 0.0],
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
        f"{prefix}_treeids": [0, 0],
        f"{prefix}_nodeids": [1, 2],
        f"{prefix}_ids": [0, 0],
        f"{prefix}_weights": [1.0, 2.0],
    } | changes


SIDES = f32([[-1], [1]])


@pytest.mark.parametrize("threshold", [0.0, 0.1, -INF, INF, NAN])
@pytest.mark.parametrize("mode", MODES)
def test_comparisons_are_exact(mode, threshold):
    x = np.array([-INF, -5e-324, -0.0, 5e-324, 0.1, *np.nextafter(0.1, [0, 1]), INF, NAN])
    tree = stump(
        "target",
        nodes_modes=[mode, "LEAF", "LEAF"],
        nodes_values=None,
        nodes_values_as_tensor=np.array([threshold, 0, 0]),
    )
    regressor(x[:, None], **tree).check(f32(2 - MODES[mode](x, threshold))[:, None])


def test_nodes_have_any_ids_and_order():
    tree = stump(
        "target",
        nodes_treeids=[-7] * 3,
        nodes_nodeids=[50, 2**40, 9],
        nodes_modes=["LEAF", "LEAF", "BRANCH_LEQ"],
        nodes_truenodeids=[-1, -1, 50],
        nodes_falsenodeids=[-1, -1, 2**40],
        target_treeids=[-7] * 2,
        target_nodeids=[50, 2**40],
    )
    regressor(SIDES, **tree).check(f32([[1], [2]]))


def test_a_leaf_may_vote_twice_and_a_branch_not_at_all():
    votes = {"target_nodeids": [2, 0, 2], "target_weights": [1.0, 100.0, 2.0]}
    tree = stump("target", target_treeids=[0] * 3, target_ids=[0] * 3, **votes)
    regressor(SIDES, **tree).check(f32([[0], [3]]))


def test_a_deep_chain_of_shared_subtrees():
    depth = 50_000
    below = [*range(1, depth), 0]
    regressor(
        f32([1]),
        **stump(
            "target",
            nodes_treeids=[0] * depth,
            nodes_nodeids=list(range(depth)),
            nodes_modes=["BRANCH_LT"] * (depth - 1) + ["LEAF"],
            nodes_featureids=[0] * depth,
            nodes_values=[0.0] * depth,
            nodes_truenodeids=below,
            nodes_falsenodeids=below,
            target_nodeids=[depth - 1] * 2,
        ),
    ).check(f32([[3]]))


def test_a_target_without_weights_has_its_base_value():
    tree = stump("target", target_ids=[0, 1], base_values=[10.0, 20.0])
    regressor(SIDES, **tree).check(f32([[11, 20], [10, 22]]))


def test_no_trees_give_the_base_values():
    regressor(SIDES, n_targets=1, base_values=[4.0], aggregate_function="AVERAGE").check(
        f32([[4], [4]])
    )


BOTH_CLASSES = {"class_treeids": [0] * 4, "class_nodeids": [1, 1, 2, 2], "class_ids": [0, 1] * 2}


@pytest.mark.parametrize(
    ("changes", "labels", "scores"),
    [
        pytest.param(
            {"class_weights": [0.5, 0.75]}, [5, 7], [[0.5, 0.5], [0.25, 0.75]], id="probability"
        ),
        pytest.param(
            {"class_weights": [-0.5, 0.25]}, [5, 7], [[0.5, -0.5], [-0.25, 0.25]], id="margin"
        ),
        pytest.param(
            {"class_weights": [0.25, 0.5], "base_values": [-0.25], "post_transform": "LOGISTIC"},
            [5, 7],
            logistic([[0, 0], [-0.25, 0.25]]),
            id="margin of positive weights",
        ),
        pytest.param(
            BOTH_CLASSES | {"class_weights": [0.75, 0.25, 0.125, 0.875]},
            [5, 7],
            [[0.75, 0.25], [0.125, 0.875]],
            id="a sum for each class",
        ),
        pytest.param(
            BOTH_CLASSES | {"class_weights": [2.0, -2.0, 0.5, -0.5], "base_values": [-1.0, 1.0]},
            [5, 7],
            [[1, -1], [-0.5, 0.5]],
            id="a base value for each class",
        ),
        pytest.param(
            {"class_ids": [1, 1], "class_weights": [0.25, 0.75]},
            [5, 7],
            [[0, 0.25], [0, 0.75]],
            id="probability of the second class",
        ),
        pytest.param(
            {"class_ids": [1, 1], "class_weights": [-0.5, -0.125], "base_values": [0.25]},
            [5, 7],
            [[0, -0.25], [0, 0.125]],
            id="margin of the second class, with one base value",
        ),
        pytest.param(
            {"class_ids": [1, 1], "class_weights": [1.0, 2.0], "base_values": [1.5, 0.25]},
            [5, 7],
            [[1.5, 1.25], [1.5, 2.25]],
            id="only a base value for the first class",
        ),
        pytest.param({"classlabels_int64s": [5]}, [5, 5], [[1], [2]], id="one class"),
    ],
)
def test_binary_classifiers(changes, labels, scores):
    tree = stump("class", classlabels_int64s=[5, 7]) | changes
    classifier(SIDES, **tree).check(np.array(labels), f32(scores))


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"nodes_truenodeids": [0, 0, 0]}, "cycle"),
        ({"nodes_modes": ["BRANCH_LT", "BRANCH_LT", "LEAF"]}, "cycle"),
        ({"nodes_falsenodeids": [3, 0, 0]}, "tree 0 has no node 3"),
        ({"nodes_treeids": [0, 0, 1]}, "tree 0 has no node 2"),
        ({"nodes_nodeids": [0, 1, 1]}, "node 1 twice"),
        ({"nodes_featureids": [1, 0, 0]}, "1 features, but the trees read 2"),
        ({"nodes_featureids": [-1, 0, 0]}, "feature -1"),
        ({"nodes_featureids": [2**32, 0, 0]}, "out of range"),
        ({"nodes_modes": ["BRANCH", "LEAF", "LEAF"]}, "no mode"),
        ({"nodes_values": [0.0]}, "`nodes_values` has 1 items"),
        ({"nodes_values_as_tensor": np.zeros(3)}, "also given"),
        ({"nodes_missing_value_tracks_true": [1]}, "has 1 items"),
        ({"target_nodeids": [1, 3]}, "no node 3"),
        ({"target_weights": [1.0]}, "`target_weights` has 1"),
        ({"target_ids": [0, 1], "n_targets": 1}, "column 1 of 1"),
        ({"target_ids": [0, -1]}, "column -1"),
        ({"base_values": [0.0, 0.0]}, "2 base values"),
    ],
)
def test_bad_lists_are_refused(changes, error):
    regressor(SIDES, **stump("target", **changes)).refused(error)


BRANCH = {
    "n_targets": 1,
    "tree_roots": [0],
    "nodes_modes": np.uint8([0]),
    "nodes_featureids": [0],
    "nodes_splits": f32([0]),
    "nodes_trueleafs": [1],
    "nodes_truenodeids": [0],
    "nodes_falseleafs": [1],
    "nodes_falsenodeids": [1],
    "leaf_targetids": [0, 0],
    "leaf_weights": f32([1, 2]),
}
MEMBERSHIP = {"nodes_modes": np.uint8([MEMBER])}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"nodes_falsenodeids": [0]}, [1, 1]),
        ({"tree_roots": [0, 0]}, [2, 4]),
        (MEMBERSHIP | {"membership_values": f32([NAN])}, [2, 2]),
        (MEMBERSHIP | {"membership_values": f32([3, 0, 1])}, [2, 1]),
        ({"post_transform": 2}, logistic([1, 2])),
    ],
)
def test_ensemble_edges(changes, expected):
    ensemble(SIDES, **BRANCH | changes).check(f32(expected)[:, None])


def test_an_ensemble_of_float64_keeps_its_precision():
    weights = np.array([1 + 1e-12, 2 + 1e-12])
    changes = {"nodes_splits": np.array([1 - 1e-12]), "leaf_weights": weights}
    ensemble(np.float64(SIDES), **BRANCH | changes).check(weights[:, None], rtol=0, atol=0)


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"nodes_trueleafs": [0]}, "cycle"),
        ({"nodes_falseleafs": [0]}, "no node 1"),
        ({"nodes_truenodeids": [2]}, "no leaf 2"),
        ({"tree_roots": [-1]}, "no node -1"),
        ({"nodes_modes": np.uint8([7])}, "no mode 7"),
        ({"nodes_modes": np.array([0])}, "must be uint8"),
        ({"nodes_featureids": [0, 0]}, "`nodes_featureids` has 2"),
        ({"nodes_splits": np.array(["a"], object)}, "cannot be string"),
        ({"leaf_weights": f32([1])}, "`leaf_weights` has 1"),
        (MEMBERSHIP, "0 sets"),
    ],
)
def test_bad_ensembles_are_refused(changes, error):
    ensemble(SIDES, **BRANCH | changes).refused(error)
