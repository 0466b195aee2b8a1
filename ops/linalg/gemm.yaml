op: Gemm
summary: >
  alpha * A @ B + beta * C, where A and the matrix B may be transposed first.
  Integers are exact, and wrap, if alpha and beta are whole; otherwise they round towards zero.
since: 1
inputs:
  A: {type: T, rank: 2}
  B: {type: T, rank: 2}
  C: T
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
  beta: {type: float, default: 1}
  transA: {type: bool, default: false}
  transB: {type: bool, default: false}
  broadcast: {type: bool, default: false}
types: {T: floats}
relation: InferGemm
work: 2 * size(Y) * size(B) / dim(Y, -1)
history:
  6:
    note: Only the wording changes.
  7:
    note: C always broadcasts to the shape of the product.
    remove: broadcast
  9: {widen: {T: wide_integers}}
  11: {change: {C: {optional: true}}}
  13: {widen: {T: bfloat16}}
  29:
    note: A may be a vector or a stack of matrices, as in MatMul. `transA` swaps its last two axes.
    change: {A: {rank: 1..}}
    upgrade: RequireMatrix
kernels: {cpu: T, cuda: {by: T, only: floats}}
