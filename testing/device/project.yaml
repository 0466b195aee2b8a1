op: Project
domain: toy
summary: The product of a vector and a matrix.
since: 1
inputs:
  x: {type: float32, rank: 1}
  weights: {type: float32, rank: 2}
outputs: {y: float32}
relation: InferProject
kernels: {cpu: untyped, toy: untyped}
