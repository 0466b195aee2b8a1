op: ReverseSequence
summary: Reverses the first steps of each sequence in a batch, and leaves its padding in place.
since: 10
inputs:
  input: {type: T, rank: 2..}
  sequence_lens: {type: int64, rank: 1, doc: How many steps of each sequence to reverse.}
outputs: {Y: T}
attributes:
  batch_axis: {type: int, default: 1, min: 0, max: 1}
  time_axis: {type: int, default: 0, min: 0, max: 1}
types: {T: all_tensors}
relation: InferReverseSequence
history:
  28: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
