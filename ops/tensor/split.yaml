op: Split
summary: Cuts a tensor along an axis, into parts of given extents or else into equal ones.
since: 1
inputs:
  input: T
  split: {type: T, optional: true}
outputs:
  outputs: {type: T, variadic: true}
attributes:
  axis: {type: axis, of: input}
  split: ints
types: {T: floats}
relation: InferSplit
permutation: along(axis)
history:
  2:
    note: Only the attribute gives the extents. Before, an input of floats could.
    remove: inputs.split
    change: {axis: {default: 0}}
    widen: {T: all_tensors}
    upgrade: CastSplitExtents
  11:
    note: A negative axis counts from the back.
  13:
    attribute_to_input:
      split: {type: int64, optional: true, rank: 1, use: decides_shape}
    widen: {T: bfloat16}
  18:
    add:
      attributes:
        num_outputs:
          type: int
          min: 1
          doc: Instead of `split`. The parts' extent is rounded up, so the end may fall short.
kernels: {cpu: untyped, cuda: untyped}
