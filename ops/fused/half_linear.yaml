op: HalfLinear
domain: tenon
summary: Linear in float32, with constant weights that stay in 16 bits.
since: 1
inputs:
  X: {type: T, rank: 1..}
  W: {type: H, rank: 2, doc: "Of shape [inputs, outputs]."}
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
types: {T: float32, H: [float16, bfloat16]}
relation: InferHalfLinear
kernels: {cpu: untyped}
