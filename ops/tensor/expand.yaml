op: Expand
summary: Broadcasts a tensor with a shape. Either may have the 1 that the other stretches.
since: 8
inputs:
  input: T
  shape: {type: int64, rank: 1, use: decides_shape}
outputs: {output: T}
types: {T: all_tensors}
relation: InferExpand
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
