op: SequenceLength
summary: How many tensors a sequence holds.
since: 11
inputs: {input_sequence: S}
outputs: {length: int64}
types: {S: sequence(all_tensors)}
relation: InferSequenceLength
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
