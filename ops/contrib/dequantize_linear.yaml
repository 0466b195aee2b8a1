op: DequantizeLinear
domain: com.microsoft
summary: The standard's DequantizeLinear, with types that older opsets lack.
since: 1
inputs:
  x: T1
  x_scale: {type: T2, rank: 0..1}
  x_zero_point: {type: T1, rank: 0..1, optional: true}
outputs: {y: T2}
attributes:
  axis: {type: int, default: 1, doc: Ignored if there is only one scale.}
types:
  T1: [narrow_integers, int32, int4, uint4]
  T2: [float16, float32]
relation: same_as(x)
expand: ExpandDequantizeLinear
