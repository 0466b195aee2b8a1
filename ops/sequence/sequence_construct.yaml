op: SequenceConstruct
summary: A sequence of its inputs, which may differ in shape.
since: 11
inputs:
  inputs: {type: T, variadic: true}
outputs: {output_sequence: S}
types: {T: all_tensors, S: sequence(all_tensors)}
relation: InferSequenceConstruct
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
