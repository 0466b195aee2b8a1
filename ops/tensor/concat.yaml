op: Concat
summary: Joins tensors along an axis that they already have. One that is empty along it need not fit the others.
since: 1
inputs:
  inputs: {type: T, variadic: true}
outputs: {concat_result: T}
attributes:
  axis: {type: axis, of: inputs}
types: {T: floats}
relation: InferConcat
elements: ConcatElements
permutation: along(axis)
history:
  4:
    note: The axis must be given. Before, leaving it out meant 1.
    change: {axis: {required: true}}
    widen: {T: all_tensors}
    upgrade: StateConcatAxis
  11:
    note: A negative axis counts from the back.
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
