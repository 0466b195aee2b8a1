op: QLinearSoftmax
domain: com.microsoft
summary: Softmax of a quantised tensor, through float32.
since: 1
inputs:
  X: T
  X_scale: {type: float32, rank: 0..1}
  X_zero_point: {type: T, rank: 0..1, optional: true}
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1, optional: true}
outputs: {Y: T}
attributes:
  axis: {type: axis, of: X, default: -1}
  opset: {type: int, required: true, doc: "That of Softmax. Before 13, all axes from `axis` on count as one."}
types: {T: [int8, uint8]}
relation: same_as(X)
expand: ExpandQLinearSoftmax
