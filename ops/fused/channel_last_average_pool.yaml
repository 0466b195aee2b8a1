op: ChannelLastAveragePool
domain: tenon
summary: AveragePool on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs: {Y: T}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  ceil_mode: {type: bool, default: false}
  count_include_pad: {type: bool, default: false}
types: {T: floats}
relation: InferChannelLastAveragePool
work: quadratic
kernels: {cpu: T, cuda: T}
