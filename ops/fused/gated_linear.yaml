op: GatedLinear
domain: tenon
summary: activation(X @ W1 + B1) * (X @ W2 + B2), such as SwiGLU.
since: 1
inputs:
  X: {type: T, rank: 1..}
  W1: {type: T, rank: 2, doc: A constant.}
  W2: {type: T, rank: 2, doc: A constant of the same shape.}
  B1: {type: T, rank: 1, optional: true}
  B2: {type: T, rank: 1, optional: true}
outputs: {Y: T}
attributes:
  transposed: {type: bool, default: false, doc: "Weights are of shape [outputs, inputs]."}
  activation:
    type: enum
    values: [none, clamp, gelu, gelu_tanh, swish, hard_swish, leaky_relu]
    default: none
  min: {type: float, doc: "The lower bound of a clamp, if it has one."}
  max: {type: float, doc: "The upper bound of a clamp, if it has one."}
  slope: {type: float, doc: "That of a leaky ReLU, below zero."}
types: {T: [float16, bfloat16, float32]}
relation: InferGatedLinear
kernels: {cpu: {by: T, only: float32, narrow_floats: true}, cuda: T}
