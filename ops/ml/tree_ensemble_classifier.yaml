op: TreeEnsembleClassifier
domain: ai.onnx.ml
summary: Sums each class's weights in the leaves that a sample reaches, and picks the best class.
since: 1
inputs:
  X: {type: T1, rank: 1..2, doc: Integers are compared as float32.}
outputs:
  Y: T2
  Z:
    type: float32
    doc: >-
      If there are two classes and every weight names the first, the sum `s` is the score of the
      second. The first then scores `1 - s` if no weight is negative and the transform is NONE or
      PROBIT, and otherwise `-s`. If every weight names the second, the label is chosen likewise,
      but the first scores 0.
attributes:
  base_values: {type: floats, doc: "For each class, what is added to its sum. Two classes with one sum may have one."}
  class_ids: {type: ints, doc: Positions among the labels.}
  class_nodeids: ints
  class_treeids: ints
  class_weights: floats
  classlabels_int64s: ints
  classlabels_strings: strings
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
types:
  T1: [float32, float64, int32, int64]
  T2: [int64, string]
relation: InferTreeEnsembleClassifier
any_rank: true
work: quadratic
history:
  3:
    note: A list of floats may be a tensor instead, and so hold float64.
    add:
      attributes:
        base_values_as_tensor: tensor
        class_weights_as_tensor: tensor
        nodes_hitrates_as_tensor: tensor
        nodes_values_as_tensor: tensor
  5:
    note: TreeEnsemble takes its place, followed by ArgMax and LabelEncoder.
    deprecate: true
kernels: {cpu: untyped}
