op: TreeEnsemble
domain: ai.onnx.ml
summary: Takes each sample through decision trees, and combines the weights of the leaves it reaches.
since: 5
inputs:
  X: {type: T, rank: 2}
outputs:
  Y: {type: T, doc: A target that no leaf weighs scores zero.}
attributes:
  aggregate_function:
    type: int
    min: 0
    max: 3
    default: 1
    doc: "From 0: the average over trees, the sum, the minimum, the maximum."
  leaf_targetids: {type: ints, required: true}
  leaf_weights: {type: tensor, required: true}
  membership_values:
    type: tensor
    doc: The set of each node that tests membership, in order. NaN ends a set.
  n_targets: {type: int, min: 0, doc: "By default, as many as the leaves name."}
  nodes_falseleafs: {type: ints, required: true, doc: Whether the false branch is a leaf.}
  nodes_falsenodeids: {type: ints, required: true, doc: A position among the nodes or the leaves.}
  nodes_featureids: {type: ints, required: true}
  nodes_hitrates: {type: tensor, doc: It has no effect.}
  nodes_missing_value_tracks_true:
    type: ints
    doc: Whether NaN takes the true branch. It always does that of `!=`.
  nodes_modes:
    type: tensor
    required: true
    doc: "From 0: `<=`, `<`, `>=`, `>`, `==`, `!=`, membership."
  nodes_splits: {type: tensor, required: true}
  nodes_trueleafs: {type: ints, required: true}
  nodes_truenodeids: {type: ints, required: true}
  post_transform:
    type: int
    min: 0
    max: 4
    default: 0
    doc: "From 0: none, softmax, logistic, softmax of what is not zero, probit."
  tree_roots: {type: ints, required: true}
types: {T: [float16, float32, float64]}
relation: InferTreeEnsemble
any_rank: true
work: quadratic
kernels: {cpu: T}
