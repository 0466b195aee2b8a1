op: Gather
summary: Picks slices along an axis, as NumPy's `take` does. The indices' axes replace that axis.
since: 1
inputs: {data: T, indices: Tind}
outputs: {output: T}
attributes:
  axis: {type: axis, of: data, default: 0}
types:
  T: all_tensors
  Tind: [int32, int64]
relation: InferGather
elements: GatheredElements
history:
  11:
    note: A negative index counts from the back.
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
