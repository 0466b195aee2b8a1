op: Slice
summary: The elements from a start up to an end, along some axes. Bounds are clamped to the extent.
since: 1
inputs: {data: T}
outputs: {output: T}
attributes:
  starts: {type: ints, required: true}
  ends: {type: ints, required: true}
  axes: ints
types: {T: all_tensors}
relation: InferSlice
elements: SliceElements
permutation: PermuteSlice
history:
  10:
    attribute_to_input:
      starts: {type: Tind, rank: 1, use: decides_shape}
      ends: {type: Tind, rank: 1, use: decides_shape}
      axes: {type: Tind, optional: true, rank: 1, use: decides_shape}
    add:
      inputs:
        steps: {type: Tind, optional: true, rank: 1, use: decides_shape}
      types: {Tind: [int32, int64]}
  11:
    note: A negative axis counts from the back.
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
