op: Optional
summary: An optional that holds its input, or without one, an empty optional.
since: 15
inputs:
  input: {type: V, optional: true}
outputs: {output: O}
attributes:
  type: {type: type, doc: What an empty optional would hold.}
types:
  V: [all_tensors, sequence(all_tensors), not bfloat16, not sequence(bfloat16)]
  O:
    - optional(all_tensors)
    - optional(sequence(all_tensors))
    - not optional(bfloat16)
    - not optional(sequence(bfloat16))
relation: InferOptional
any_rank: true
history:
  28:
    widen:
      V: [all_tensors, float6, sequence(all_tensors), sequence(float6)]
      O:
        - optional(all_tensors)
        - optional(float6)
        - optional(sequence(all_tensors))
        - optional(sequence(float6))
kernels: {portable: untyped}
sizes_outputs: true
