op: Identity
summary: Its input.
since: 1
inputs: {input: T}
outputs: {output: T}
types: {T: all_tensors}
relation: same_as(input)
any_rank: true
history:
  13: {widen: {T: bfloat16}}
  14: {widen: {T: [sequence(all_tensors), not sequence(bfloat16)]}}
  16:
    widen:
      T:
        - optional(all_tensors)
        - optional(sequence(all_tensors))
        - not optional(bfloat16)
        - not optional(sequence(bfloat16))
  19: {widen: {T: float8}}
  21: {widen: {T: [int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: view
