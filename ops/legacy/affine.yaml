op: Affine
domain: onnxruntime
summary: alpha * X + beta.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
  beta: {type: float, default: 0}
types: {T: floats}
relation: same_as(X)
expand: ExpandAffine
