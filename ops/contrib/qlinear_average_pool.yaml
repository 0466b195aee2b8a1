op: QLinearAveragePool
domain: com.microsoft
summary: AveragePool of a quantised tensor, through float32.
since: 1
inputs:
  X: {type: T, rank: 3..}
  X_scale: {type: float32, rank: 0..1}
  X_zero_point: {type: T, rank: 0..1, optional: true}
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1, optional: true}
outputs: {Y: T}
attributes:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  ceil_mode: {type: bool, default: false}
  count_include_pad: {type: bool, default: false}
  channels_last: {type: bool, default: false, doc: The channels follow the spatial axes.}
types: {T: [int8, uint8]}
relation: InferQLinearAveragePool
expand: ExpandQLinearAveragePool
