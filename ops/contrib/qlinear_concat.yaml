op: QLinearConcat
domain: com.microsoft
summary: Concat of quantised tensors, through float32.
since: 1
inputs:
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1}
  inputs:
    type: TV
    variadic: true
    mixed: true
    at_least: 3
    doc: Each tensor, followed by its scale and its zero point.
outputs: {Y: T}
attributes:
  axis: {type: int, required: true}
types:
  T: [int8, uint8]
  TV: [int8, uint8, float32]
relation: InferQLinearConcat
any_rank: true
expand: ExpandQLinearConcat
