op: MatMulIntegerToFloat
domain: com.microsoft
summary: MatMulInteger(A, B) * a_scale * b_scale + bias.
since: 1
inputs:
  A: {type: T1, rank: 1..}
  B: {type: T2, rank: 1..}
  a_scale: T3
  b_scale: {type: T3, doc: "One element, or one a column."}
  a_zero_point: {type: T1, optional: true}
  b_zero_point: {type: T2, optional: true}
  bias: {type: T3, optional: true}
outputs: {Y: T3}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [float16, float32]
relation: InferMatMulIntegerToFloat
expand: ExpandMatMulIntegerToFloat
