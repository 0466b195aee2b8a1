op: TensorScatter
summary: A copy of a cache with a run of steps overwritten, from its own start in each batch entry.
since: 24
inputs:
  past_cache: {type: T, rank: 2.., use: cache}
  update: T
  write_indices: {type: int64, optional: true, rank: 1, doc: The starts. By default 0.}
outputs: {present_cache: T}
attributes:
  axis: {type: axis, of: past_cache, default: -2, doc: The axis of the steps. Axis 0 is the batch.}
  mode:
    type: enum
    values: [linear, circular]
    default: linear
    doc: Whether a run must fit before the end of the cache, or wraps around it.
types: {T: all_tensors}
relation: InferTensorScatter
kernels: {cpu: untyped, cuda: untyped}
