op: Unique
summary: The distinct elements, or the distinct slices along an axis. All NaNs count as one value, the largest.
since: 11
inputs: {X: T}
outputs:
  Y: T
  indices: {type: int64, optional: true, doc: Where each of `Y` first occurs in `X`.}
  inverse_indices: {type: int64, optional: true, doc: Where each of `X` is in `Y`.}
  counts: {type: int64, optional: true, doc: How often each of `Y` occurs.}
attributes:
  axis: {type: axis, of: X, doc: 'Without it, the input is flattened.'}
  sorted: {type: bool, default: true, doc: Otherwise they are in the order of first occurrence.}
types: {T: all_tensors}
relation: InferUnique
sizes_outputs: true
history:
  28: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
