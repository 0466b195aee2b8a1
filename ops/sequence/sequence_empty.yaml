op: SequenceEmpty
summary: A sequence that holds no tensor.
since: 11
outputs: {output: S}
attributes:
  dtype: {type: element_type, default: float32}
types: {S: sequence(all_tensors)}
relation: InferSequenceEmpty
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
