op: QLinearMul
domain: com.microsoft
summary: Mul of quantised tensors, through float32.
since: 1
inputs:
  A: T
  A_scale: {type: float32, rank: 0..1}
  A_zero_point: {type: T, rank: 0..1, optional: true}
  B: T
  B_scale: {type: float32, rank: 0..1}
  B_zero_point: {type: T, rank: 0..1, optional: true}
  C_scale: {type: float32, rank: 0..1}
  C_zero_point: {type: T, rank: 0..1, optional: true}
outputs: {C: T}
types: {T: [int8, uint8]}
relation: broadcast(A, B)
expand: ExpandQLinearMul
