op: NonZero
summary: The coordinates of the elements that are not zero, one column each, in row-major order.
since: 9
inputs:
  X: {type: T, doc: A string counts unless it is empty.}
outputs:
  Y: {type: int64, doc: 'One row for each axis, and so none for a scalar.'}
types: {T: all_tensors}
relation: InferNonZero
any_rank: true
sizes_outputs: true
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
