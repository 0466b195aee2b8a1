op: ChannelLastMaxPool
domain: tenon
summary: MaxPool on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs:
  Y: T
  Indices: {type: int64, optional: true, doc: "Laid out like Y, but with the values of MaxPool's."}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  ceil_mode: {type: bool, default: false}
  storage_order: {type: int, min: 0, max: 1, default: 0}
types: {T: [floats, int8, uint8]}
relation: InferChannelLastMaxPool
work: quadratic
kernels: {cpu: T, cuda: T}
