op: ConcatFromSequence
summary: Joins the tensors of a sequence along an axis, or stacks them along a new one.
since: 11
inputs: {input_sequence: S}
outputs: {concat_result: T}
attributes:
  axis: {type: int, required: true, doc: One of the result's. Counts from the back if negative.}
  new_axis: {type: bool, default: false}
types: {S: sequence(all_tensors), T: all_tensors}
relation: InferConcatFromSequence
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
