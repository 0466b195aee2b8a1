op: ChannelLastLpPool
domain: tenon
summary: LpPool or GlobalLpPool on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs: {Y: T}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1, doc: "Without it, the only window is the whole image."}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  ceil_mode: {type: bool, default: false}
  p: {type: float, default: 2.0}
types: {T: floats}
relation: InferChannelLastLpPool
work: quadratic
kernels: {cpu: T, cuda: T}
