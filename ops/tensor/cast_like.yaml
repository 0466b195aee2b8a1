op: CastLike
summary: The same values in the element type of another tensor.
since: 15
inputs:
  input: T1
  target_type: {type: T2, use: shape_only}
outputs: {output: T2}
types:
  T1: [all_tensors, not complex]
  T2: [all_tensors, not complex]
relation: same_as(input)
any_rank: true
history:
  19:
    add:
      attributes:
        saturate: {type: bool, default: true, doc: As in Cast.}
    widen: {T1: float8, T2: float8}
  21: {widen: {T1: [int4, uint4], T2: [int4, uint4]}}
  23: {widen: {T1: float4e2m1, T2: float4e2m1}}
  24:
    add:
      attributes:
        round_mode: {type: enum, values: [up, down, nearest], default: up, doc: As in Cast.}
    widen: {T1: float8e8m0, T2: float8e8m0}
  25: {widen: {T1: [int2, uint2], T2: [int2, uint2]}}
expand: ExpandCastLike
