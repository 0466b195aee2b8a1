op: QLinearLeakyRelu
domain: com.microsoft
summary: LeakyRelu of a quantised tensor, through float32.
since: 1
inputs:
  X: T
  X_scale: {type: float32, rank: 0..1}
  X_zero_point: {type: T, rank: 0..1, optional: true}
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1, optional: true}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 0.01}
types: {T: [int8, uint8]}
relation: same_as(X)
expand: ExpandQLinearLeakyRelu
