op: OptionalHasElement
summary: False for an empty optional or no input at all, and otherwise true.
since: 15
inputs: {input: O}
outputs: {output: bool}
types:
  O:
    - optional(all_tensors)
    - optional(sequence(all_tensors))
    - not optional(bfloat16)
    - not optional(sequence(bfloat16))
relation: InferOptionalHasElement
any_rank: true
elements: KnownPresence
history:
  18:
    change: {input: {optional: true}}
    widen: {O: [all_tensors, sequence(all_tensors), not bfloat16, not sequence(bfloat16)]}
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
kernels: {portable: untyped}
sizes_outputs: true
