op: PermutedMatMul
domain: tenon
summary: alpha * Transpose(MatMul(Transpose(A), Transpose(B))), without moving any data.
since: 1
inputs:
  A: {type: T, rank: 2..}
  B: {type: T, rank: 2..}
outputs: {Y: T}
attributes:
  perm_a: {type: ints, required: true, doc: The last axis of A must become one of the last two.}
  perm_b: {type: ints, required: true, doc: The last axis of B must become one of the last two.}
  perm_y: {type: ints, required: true, doc: The last axis of the product must stay last.}
  alpha: {type: float, default: 1}
types: {T: floats}
relation: InferPermutedMatMul
work: PermutedMatMulWork
kernels: {cpu: T, cuda: T}
