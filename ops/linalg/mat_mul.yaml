op: MatMul
summary: The matrix product, as NumPy's matmul. Leading axes broadcast, and integers wrap.
since: 1
inputs:
  A: {type: T, rank: 1..}
  B: {type: T, rank: 1..}
outputs: {Y: T}
types: {T: floats}
relation: InferMatMul
work: 2 * size(Y) * dim(A, -1)
history:
  9: {widen: {T: wide_integers}}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: {by: T, only: floats}}
