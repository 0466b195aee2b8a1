op: JoinedLinear
domain: tenon
summary: activation(Concat(X) @ W + B), along the last axis, without the copy.
since: 1
inputs:
  W: {type: T, rank: 2, doc: A constant.}
  B: {type: T, rank: 1}
  X: {type: T, variadic: true}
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
relation: InferJoinedLinear
kernels: {cpu: untyped}
