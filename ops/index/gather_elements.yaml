op: GatherElements
summary: Picks one element for each index, which replaces its own coordinate along an axis.
since: 11
inputs: {data: T, indices: Tind}
outputs: {output: T}
attributes:
  axis: {type: axis, of: data, default: 0}
types:
  T: all_tensors
  Tind: [int32, int64]
relation: InferGatherElements
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
