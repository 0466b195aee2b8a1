op: SequenceAt
summary: The tensor at a position of a sequence.
since: 11
inputs:
  input_sequence: S
  position: {type: I, use: on_host, doc: Counts from the back if negative.}
outputs: {tensor: T}
types: {S: sequence(all_tensors), T: all_tensors, I: [int32, int64]}
relation: InferSequenceAt
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
