op: MatMulInteger
summary: MatMul(A - a_zero_point, B - b_zero_point), exactly. A sum that outgrows 32 bits wraps.
since: 10
inputs:
  A: {type: T1, rank: 1..}
  B: {type: T2, rank: 1..}
  a_zero_point:
    type: T1
    optional: true
    doc: One element, or one a row, of shape [rows] or [batch..., rows, 1].
  b_zero_point:
    type: T2
    optional: true
    doc: One element, or one a column, of shape [columns] or [batch..., 1, columns].
outputs: {Y: int32}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
relation: InferMatMulInteger
work: 2 * size(Y) * dim(A, -1)
kernels: {cpu: untyped, cuda: untyped}
