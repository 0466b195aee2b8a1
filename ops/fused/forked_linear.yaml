op: ForkedLinear
domain: tenon
summary: Two or three Linear layers of one input, such as attention's Q, K and V, as one product.
since: 1
inputs:
  X: {type: T, rank: 1..}
  W1: {type: T, rank: 2, doc: "A constant, as are the other weights."}
  W2: {type: T, rank: 2}
  W3: {type: T, rank: 2, optional: true}
  B1: {type: T, rank: 1, optional: true}
  B2: {type: T, rank: 1, optional: true}
  B3: {type: T, rank: 1, optional: true}
outputs:
  Y1: T
  Y2: T
  Y3: {type: T, optional: true}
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
relation: InferForkedLinear
kernels: {cpu: {by: T, only: float32, narrow_floats: true}, cuda: T}
