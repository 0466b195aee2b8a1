op: OptionalGetElement
summary: What an optional holds, which must be something. Any other input passes as it is.
since: 15
inputs: {input: O}
outputs: {output: V}
types:
  O:
    - optional(all_tensors)
    - optional(sequence(all_tensors))
    - not optional(bfloat16)
    - not optional(sequence(bfloat16))
  V: [all_tensors, sequence(all_tensors), not bfloat16, not sequence(bfloat16)]
relation: InferOptionalGetElement
any_rank: true
history:
  18: {widen: {O: [all_tensors, sequence(all_tensors), not bfloat16, not sequence(bfloat16)]}}
  28:
    widen:
      O:
        - all_tensors
        - float6
        - sequence(all_tensors)
        - sequence(float6)
        - optional(all_tensors)
        - optional(float6)
        - optional(sequence(all_tensors))
        - optional(sequence(float6))
      V: [all_tensors, float6, sequence(all_tensors), sequence(float6)]
kernels: {portable: untyped}
sizes_outputs: true
