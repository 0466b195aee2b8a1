op: DynamicQuantizeMatMul
domain: com.microsoft
summary: MatMulIntegerToFloat of DynamicQuantizeLinear(A) and B.
since: 1
inputs:
  A: {type: float32, rank: 1..}
  B: {type: T, rank: 1..}
  b_scale: {type: float32, doc: "One element, or one a column."}
  b_zero_point: {type: T, optional: true}
  bias: {type: float32, optional: true}
outputs: {Y: float32}
types: {T: [int8, uint8]}
relation: InferDynamicQuantizeMatMul
expand: ExpandDynamicQuantizeMatMul
