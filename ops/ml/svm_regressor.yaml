op: SVMRegressor
domain: ai.onnx.ml
summary: A weighted sum of a kernel between the sample and each support vector.
since: 1
inputs:
  X: {type: T, rank: 1..2}
outputs: {Y: float32}
attributes:
  coefficients: {type: floats, doc: "One for each support vector, or else for each feature."}
  kernel_params: {type: floats, doc: "Gamma, coef0 and degree."}
  kernel_type: {type: enum, values: [LINEAR, POLY, RBF, SIGMOID], default: LINEAR}
  n_supports: {type: int, default: 0, min: 0, doc: "With none, the model is linear."}
  one_class: {type: bool, default: false, doc: "Gives 1 for a positive sum, and otherwise -1."}
  post_transform:
    type: enum
    values: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
    default: NONE
  rho: {type: floats, doc: The first is added to the sum.}
  support_vectors: floats
types: {T: [float32, float64, int32, int64]}
relation: InferSVMRegressor
any_rank: true
work: quadratic
kernels: {cpu: untyped}
