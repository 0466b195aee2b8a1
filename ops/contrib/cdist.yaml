op: CDist
domain: com.microsoft
summary: The distance between each row of A and each row of B.
since: 1
inputs:
  A: {type: T, rank: 2}
  B: {type: T, rank: 2}
outputs: {C: T}
attributes:
  metric: {type: enum, values: [sqeuclidean, euclidean], default: sqeuclidean}
types: {T: [float32, float64]}
relation: InferCDist
work: 3 * size(C) * dim(A, 1)
kernels: {cpu: T}
