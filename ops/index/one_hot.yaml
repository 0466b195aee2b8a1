op: OneHot
summary: Adds an axis of classes, which is on at each index and off elsewhere.
since: 9
inputs:
  indices: {type: T1, doc: Fractions are dropped. One that is out of range turns nothing on.}
  depth: {type: T2, rank: 0..1, use: decides_shape, doc: The number of classes.}
  values: {type: T3, rank: 1, doc: The value for off and the value for on.}
outputs: {output: T3}
attributes:
  axis: {type: int, default: -1, doc: The position of the new axis in the output.}
types: {T1: numbers, T2: numbers, T3: all_tensors}
relation: InferOneHot
history:
  11:
    note: A negative index counts from the back. Before, it was out of range.
    upgrade: PutNegativesOutOfRange
  28: {widen: {T3: bfloat16}}
kernels: {cpu: T1, cuda: {by: T1, narrow_floats: false}}
