op: ChannelLastConv
domain: tenon
summary: activation(Conv(X, W, B) + residual), on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "As for Conv: [filters, channels / group, kernel...]."}
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
outputs: {Y: T}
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
  winograd: {type: bool, default: false, doc: "Allows Winograd's method, which rounds more."}
types: {T: floats}
relation: InferChannelLastConv
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: T, cuda: T}
