op: ScatterElements
summary: A copy of the data with single elements updated. Each index replaces its own coordinate along an axis.
since: 11
inputs:
  data: {type: T, use: reusable}
  indices: Tind
  updates: T
outputs: {output: T}
attributes:
  axis: {type: axis, of: data, default: 0}
types:
  T: all_tensors
  Tind: [int32, int64]
relation: InferScatterElements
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
    change: {reduction: {values: [none, add, mul, max, min, mean]}}
kernels: {cpu: untyped, cuda: {by: T, only: numbers}}
