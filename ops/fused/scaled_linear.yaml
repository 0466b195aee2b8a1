op: ScaledLinear
domain: tenon
summary: activation((X * S) @ W + B + residual), which ends a squeeze-and-excite block.
since: 1
inputs:
  X: {type: T, rank: 2..}
  W: {type: T, rank: 2, doc: A constant.}
  S: {type: T, rank: 2.., doc: "Of the shape of X, with 1 for each axis between the first and the last."}
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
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
types: {T: float32}
relation: InferScaledLinear
kernels: {cpu: untyped}
