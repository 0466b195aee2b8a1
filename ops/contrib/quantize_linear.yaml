op: QuantizeLinear
domain: com.microsoft
summary: The standard's QuantizeLinear, with types that older opsets lack.
since: 1
inputs:
  x: T1
  y_scale: {type: T1, rank: 0..1}
  y_zero_point: {type: T2, rank: 0..1, optional: true}
outputs: {y: T2}
attributes:
  axis: {type: int, default: 1, doc: Ignored if there is only one scale.}
types:
  T1: [float16, float32]
  T2: [narrow_integers, int4, uint4]
relation: InferQuantizeLinear
any_rank: true
expand: ExpandQuantizeLinear
