op: TreeEnsembleRegressor
domain: ai.onnx.ml
summary: Takes each sample through decision trees, and combines the weights of the leaves it reaches.
since: 1
inputs:
  X: {type: T, rank: 1..2, doc: Integers are compared as float32.}
outputs: {Y: float32}
attributes:
  aggregate_function:
    type: enum
    values: [AVERAGE, SUM, MIN, MAX]
    default: SUM
    doc: The average is over trees. A target that no leaf weighs gives zero.
  base_values: {type: floats, doc: "For each target, what is added to the aggregate."}
  n_targets: {type: int, min: 0, doc: "By default, as many as the weights name."}
  nodes_falsenodeids: ints
  nodes_featureids: ints
  nodes_hitrates: {type: floats, doc: It has no effect.}
  nodes_missing_value_tracks_true:
    type: ints
    doc: Whether NaN takes the true branch. It always does that of BRANCH_NEQ.
  nodes_modes:
    type: strings
    doc: LEAF, or BRANCH_ and one of LEQ, LT, GTE, GT, EQ and NEQ.
  nodes_nodeids: ints
  nodes_treeids: ints
  nodes_truenodeids: ints
  nodes_values: floats
  post_transform:
    type: enum
    values: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
    default: NONE
  target_ids: ints
  target_nodeids: ints
  target_treeids: ints
  target_weights: floats
types: {T: [float32, float64, int32, int64]}
relation: InferTreeEnsembleRegressor
any_rank: true
work: quadratic
history:
  3:
    note: A list of floats may be a tensor instead, and so hold float64.
    add:
      attributes:
        base_values_as_tensor: tensor
        nodes_hitrates_as_tensor: tensor
        nodes_values_as_tensor: tensor
        target_weights_as_tensor: tensor
  5:
    note: TreeEnsemble takes its place.
    deprecate: true
kernels: {cpu: untyped}
