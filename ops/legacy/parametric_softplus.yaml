op: ParametricSoftplus
domain: onnxruntime
summary: alpha * Softplus(beta * X).
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, required: true}
  beta: {type: float, required: true}
types: {T: floats}
relation: same_as(X)
expand: ExpandParametricSoftplus
