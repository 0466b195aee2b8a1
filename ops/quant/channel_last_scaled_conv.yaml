op: ChannelLastScaledConv
domain: tenon
summary: >
  activation(ConvInteger(X, W) * scale + B + residual), which may then be quantised, on images of
  shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T1, rank: 3..}
  W: {type: T2, rank: 3..}
  B: {type: float32, rank: 1, optional: true}
  residual: {type: float32, optional: true, doc: Of the shape of Y.}
  scale: {type: float32, rank: 0..1, doc: "One element, or one for each filter."}
  x_zero_point: {type: T1, optional: true, doc: One element.}
  w_zero_point: {type: T2, rank: 0..1, optional: true, doc: Like `scale`.}
  y_scale: {type: float32, optional: true, doc: "One element, with which Y is quantised."}
  y_zero_point: {type: T3, optional: true, doc: "One element, given with y_scale."}
outputs: {Y: T4}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  group: {type: int, min: 1, default: 1}
  activation:
    type: enum
    values: [none, clamp, gelu, gelu_tanh, swish, hard_swish, leaky_relu]
    default: none
  min: {type: float, doc: "The lower bound of a clamp, if it has one."}
  max: {type: float, doc: "The upper bound of a clamp, if it has one."}
  slope: {type: float, doc: "That of a leaky ReLU, below zero."}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [int8, uint8]
  T4: [float32, int8, uint8]
relation: InferChannelLastScaledConv
any_rank: true
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: untyped, cuda: untyped}
