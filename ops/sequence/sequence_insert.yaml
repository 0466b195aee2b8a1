op: SequenceInsert
summary: A sequence with one more tensor.
since: 11
inputs:
  input_sequence: S
  tensor: T
  position:
    type: I
    optional: true
    use: on_host
    doc: Of the tensor that it goes before, from the back if negative. By default, it goes last.
outputs: {output_sequence: S}
types: {T: all_tensors, S: sequence(all_tensors), I: [int32, int64]}
relation: InferSequenceInsert
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
