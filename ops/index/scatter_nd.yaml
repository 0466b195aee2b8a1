op: ScatterND
summary: A copy of the data with one slice updated for each tuple of leading coordinates.
since: 11
inputs:
  data: {type: T, rank: 1.., use: reusable}
  indices: {type: int64, rank: 1.., doc: The tuples lie along its last axis.}
  updates: T
outputs: {output: T}
types: {T: all_tensors}
relation: InferScatterND
history:
  13: {widen: {T: bfloat16}}
  16:
    add:
      attributes:
        reduction:
          type: enum
          values: [none, add, mul, max, min]
          default: none
          doc: How an update combines with what is there. Updates apply in row-major order.
  18:
    note: Adds `max` and `min` to the standard. PyTorch writes them from 16 on, and so they run there.
  29:
    note: A mean takes in the element that is there. For integers it rounds down.
    add:
      types: {Tind: [int32, int64]}
    change:
      indices: Tind
      reduction: {values: [none, add, mul, max, min, mean]}
kernels: {cpu: untyped, cuda: {by: T, only: numbers}}
