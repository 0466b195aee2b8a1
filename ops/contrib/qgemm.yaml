op: QGemm
domain: com.microsoft
summary: >
  alpha * (A' B' + C) for quantised matrices, with an exact integer sum. It is quantised again if
  y_scale is given.
since: 1
inputs:
  A: {type: TA, rank: 2}
  a_scale: {type: float32, rank: 0..1}
  a_zero_point: {type: TA, rank: 0..1}
  B: {type: TB, rank: 2}
  b_scale: {type: float32, rank: 0..1, doc: "One element, or one a column."}
  b_zero_point: {type: TB, rank: 0..1}
  C: {type: int32, rank: 0..2, optional: true, doc: In units of alpha * a_scale * b_scale.}
  y_scale: {type: float32, rank: 0..1, optional: true}
  y_zero_point: {type: TZ, rank: 0..1, optional: true}
outputs:
  Y: {type: TY, doc: "Of the type of y_zero_point, or else float32."}
attributes:
  alpha: {type: float, default: 1}
  transA: {type: bool, default: false}
  transB: {type: bool, default: false}
types:
  TA: [int8, uint8]
  TB: [int8, uint8]
  TZ: [int8, uint8]
  TY: [int8, uint8, float32]
relation: InferQGemm
any_rank: true
expand: ExpandQGemm
