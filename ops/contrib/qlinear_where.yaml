op: QLinearWhere
domain: com.microsoft
summary: Where of quantised tensors, through float32.
since: 1
inputs:
  condition: bool
  X: T
  X_scale: {type: float32, rank: 0..1}
  X_zero_point: {type: T, rank: 0..1}
  Y: T
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1}
  Z_scale: {type: float32, rank: 0..1}
  Z_zero_point: {type: T, rank: 0..1}
outputs: {Z: T}
types: {T: [int8, uint8]}
relation: broadcast(condition, X, Y)
expand: ExpandQLinearWhere
