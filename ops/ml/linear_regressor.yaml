op: LinearRegressor
domain: ai.onnx.ml
summary: A weighted sum of the features for each target.
since: 1
inputs:
  X: {type: T, rank: 1..2}
outputs: {Y: float32}
attributes:
  coefficients: {type: floats, doc: A row for each target.}
  intercepts: {type: floats, doc: "One for each target, or none."}
  post_transform:
    type: enum
    values: [NONE, SOFTMAX, LOGISTIC, SOFTMAX_ZERO, PROBIT]
    default: NONE
  targets: {type: int, default: 1, min: 1}
types: {T: [float32, float64, int32, int64]}
relation: InferLinearRegressor
any_rank: true
kernels: {cpu: untyped}
