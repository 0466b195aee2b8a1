op: Trilu
summary: Keeps the upper or lower triangle of each matrix, and zeroes the rest.
since: 14
inputs:
  input: {type: T, rank: 2..}
  k:
    type: int64
    optional: true
    rank: 0..1
    use: on_host
    doc: The last diagonal that is kept, counted upwards from the main one. By default 0.
outputs: {output: T}
attributes:
  upper: {type: bool, default: true}
types: {T: all_tensors}
relation: InferTrilu
any_rank: true
kernels: {cpu: untyped, cuda: untyped}
