op: Det
summary: The determinant of each square matrix in the last two axes, computed in float64.
since: 11
inputs:
  X: {type: T, rank: 2..}
outputs: {Y: T}
types: {T: floats}
relation: InferDet
work: 2 * size(X) * dim(X, -1) / 3
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T}
