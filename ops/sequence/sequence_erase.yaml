op: SequenceErase
summary: A sequence without the tensor at a position.
since: 11
inputs:
  input_sequence: S
  position:
    type: I
    optional: true
    use: on_host
    doc: Counts from the back if negative. By default, the last.
outputs: {output_sequence: S}
types: {S: sequence(all_tensors), I: [int32, int64]}
relation: InferSequenceErase
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
