op: SplitToSequence
summary: Cuts a tensor along an axis into a sequence of parts.
since: 11
inputs:
  input: T
  split:
    type: I
    optional: true
    rank: 0..1
    use: on_host
    doc: The extent of each part, or as a scalar, of all but a shorter last one. By default, 1.
outputs: {output_sequence: S}
attributes:
  axis: {type: axis, of: input, default: 0}
  keepdims: {type: bool, default: true, doc: Matters only without `split`.}
types: {T: all_tensors, I: [int32, int64], S: sequence(all_tensors)}
relation: InferSplitToSequence
any_rank: true
history:
  24: {widen: {T: bfloat16, S: sequence(bfloat16)}}
kernels: {portable: untyped}
sizes_outputs: true
