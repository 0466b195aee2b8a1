op: BiasGelu
domain: com.microsoft
summary: Gelu(A + B), in its exact form.
since: 1
inputs:
  A: T
  B: {type: T, rank: 1}
outputs: {C: T}
types: {T: floats}
relation: broadcast_onto(A, B)
expand: ExpandBiasGelu
