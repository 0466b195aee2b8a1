op: Compress
summary: The slices along an axis for which a condition holds, as in NumPy.
since: 9
inputs:
  input: {type: T, rank: 1..}
  condition: {type: bool, rank: 1, doc: Slices beyond its end are dropped.}
outputs: {output: T}
attributes:
  axis: {type: axis, of: input, doc: 'Without it, the input is flattened.'}
types: {T: all_tensors}
relation: InferCompress
sizes_outputs: true
history:
  11:
    note: A negative axis counts from the back.
  28: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
