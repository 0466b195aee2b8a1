op: Linear
domain: tenon
summary: activation(X @ W + B + residual), along the last axis of X.
since: 1
inputs:
  X: {type: T, rank: 1..}
  W: {type: T, rank: 2, doc: "Of shape [inputs, outputs]."}
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
outputs: {Y: T}
attributes:
  transposed: {type: bool, default: false, doc: "W is of shape [outputs, inputs]."}
  activation:
    type: enum
    values: [none, clamp, gelu, gelu_tanh, swish, hard_swish, leaky_relu]
    default: none
  min: {type: float, doc: "The lower bound of a clamp, if it has one."}
  max: {type: float, doc: "The upper bound of a clamp, if it has one."}
  slope: {type: float, doc: "That of a leaky ReLU, below zero."}
types: {T: floats}
relation: InferLinear
kernels: {cpu: T, cuda: T}
