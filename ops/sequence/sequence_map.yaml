op: SequenceMap
summary: Runs a graph for each position of a sequence, and makes a sequence of each of its outputs.
since: 17
inputs:
  input_sequence: S
  additional_inputs:
    type: V
    variadic: true
    at_least: 0
    mixed: true
    doc: Sequences of the same length, or tensors that every run is given whole.
outputs:
  out_sequence: {type: S, variadic: true, mixed: true}
attributes:
  body: {type: graph, required: true}
types:
  S: [sequence(all_tensors), not sequence(bfloat16)]
  V: [all_tensors, sequence(all_tensors), not bfloat16, not sequence(bfloat16)]
relation: InferSequenceMap
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
