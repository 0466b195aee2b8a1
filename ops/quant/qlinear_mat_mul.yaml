op: QLinearMatMul
summary: The matrix product of two quantised tensors, quantised as by QuantizeLinear.
since: 10
inputs:
  a: {type: T1, rank: 1..}
  a_scale: {type: float32, doc: "One element, or one a row: [rows] or [batch..., rows, 1]."}
  a_zero_point: {type: T1, doc: Likewise.}
  b: {type: T2, rank: 1..}
  b_scale:
    type: float32
    doc: "One element, or one a column: [columns] or [batch..., 1, columns]."
  b_zero_point: {type: T2, doc: Likewise.}
  y_scale: {type: float32, doc: One element.}
  y_zero_point: {type: T3, doc: One element.}
outputs: {y: T3}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [int8, uint8]
relation: InferQLinearMatMul
work: 2 * size(y) * dim(a, -1)
history:
  21:
    add: {types: {TS: [float32, float16, bfloat16]}}
    change: {a_scale: TS, b_scale: TS, y_scale: TS}
    widen: {T1: float8, T2: float8, T3: float8}
kernels: {cpu: untyped, cuda: untyped}
