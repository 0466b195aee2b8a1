op: Inverse
domain: com.microsoft
summary: The inverse of each square matrix. That of a singular one holds infinities or NaNs.
since: 1
inputs:
  X: {type: T, rank: 2..}
outputs: {Y: T}
types: {T: [float16, float32, float64]}
relation: InferInverse
work: 2 * size(X) * dim(X, -1)
kernels: {cpu: T}
