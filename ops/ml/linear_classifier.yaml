op: LinearClassifier
domain: ai.onnx.ml
summary: Scores each class by a weighted sum of the features, and picks the best.
since: 1
inputs:
  X: {type: T1, rank: 1..2}
outputs:
  Y: {type: T2, doc: "If there is only one label, 1 for a positive score and otherwise 0."}
  Z:
    type: float32
    doc: >-
      Two classes may share one sum `s`, which picks the second if it is positive. They score
      `[1 - s, s]` before the transforms NONE and PROBIT, and `[-s, s]` before the others.
attributes:
  classlabels_ints: ints
  classlabels_strings: strings
  coefficients: {type: floats, required: true, doc: A row for each sum.}
  intercepts: {type: floats, doc: "One for each sum. If there are none, each class has a sum."}
  multi_class: {type: int, default: 0, doc: How the model was trained. It has no effect.}
  post_transform:
    type: enum
    values: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
    default: NONE
types:
  T1: [float32, float64, int32, int64]
  T2: [int64, string]
relation: InferLinearClassifier
any_rank: true
kernels: {cpu: untyped}
