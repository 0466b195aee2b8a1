op: ReverseReshape
domain: tenon
summary: Like Reshape, but lines the shapes up from the right to see which extent a 0 copies.
since: 1
inputs:
  data: T
  shape: {type: int64, rank: 1, use: decides_shape}
outputs: {reshaped: T}
types: {T: all_tensors}
relation: InferReverseReshape
any_rank: true
kernels: view
