op: NhwcMaxPool
domain: com.microsoft
summary: MaxPool of images of shape [batch, spatial..., channels].
since: 1
inputs:
  x: {type: T, rank: 3..}
outputs: {y: T}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  ceil_mode: {type: bool, default: false}
types: {T: [int8, uint8]}
relation: InferNhwcMaxPool
expand: ExpandNhwcMaxPool
