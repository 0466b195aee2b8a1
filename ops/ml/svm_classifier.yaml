op: SVMClassifier
domain: ai.onnx.ml
summary: Holds a contest between each pair of classes, and picks the class that wins most.
since: 1
inputs:
  X: {type: T1, rank: 1..2}
outputs:
  Y: T2
  Z:
    type: float32
    doc: >-
      With `prob_a`, the probability of each class. Without, the margin of each pair, which is
      positive if its first class wins. The one margin `s` of two classes gives `[-s, s]`.
attributes:
  classlabels_ints: ints
  classlabels_strings: strings
  coefficients:
    type: floats
    doc: As in LIBSVM, a row for each class but one, and a column for each support vector.
  kernel_params: {type: floats, doc: "Gamma, coef0 and degree."}
  kernel_type: {type: enum, values: [LINEAR, POLY, RBF, SIGMOID], default: LINEAR}
  post_transform:
    type: enum
    values: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
    default: NONE
  prob_a: {type: floats, doc: "For each pair, the slope of the sigmoid that calibrates it."}
  prob_b: {type: floats, doc: "For each pair, the offset of that sigmoid."}
  rho: {type: floats, doc: "For each pair, what is added to its margin."}
  support_vectors: floats
  vectors_per_class:
    type: ints
    min: 0
    doc: >-
      With no vectors the model is linear: each class is scored by a row of `coefficients`, plus
      the first `rho`.
types:
  T1: [float32, float64, int32, int64]
  T2: [int64, string]
relation: InferSVMClassifier
any_rank: true
work: quadratic
kernels: {cpu: untyped}
