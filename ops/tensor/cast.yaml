op: Cast
summary: The same values in another element type.
since: 1
inputs: {input: T1}
outputs: {output: T2}
attributes:
  to: {type: string, required: true}
types:
  T1: [numbers, bool]
  T2: [numbers, bool]
relation: same_as(input)
any_rank: true
elementwise: true
elements: CastElements
history:
  6:
    note: The target type is given by its number. Before, it was given by its name.
    change:
      to: {type: element_type}
      output: {type_from: to}
    upgrade: NumberTheTargetType
  9: {widen: {T1: string, T2: string}}
  13: {widen: {T1: bfloat16, T2: bfloat16}}
  19:
    add:
      attributes:
        saturate:
          type: bool
          default: true
          doc: Whether an 8-bit float takes its nearest finite value for what is out of range.
    widen: {T1: float8, T2: float8}
  21: {widen: {T1: [int4, uint4], T2: [int4, uint4]}}
  23: {widen: {T1: float4e2m1, T2: float4e2m1}}
  24:
    add:
      attributes:
        round_mode:
          type: enum
          values: [up, down, nearest]
          default: up
          doc: How a value becomes a power of two, for float8e8m0.
    widen: {T1: float8e8m0, T2: float8e8m0}
  25: {widen: {T1: [int2, uint2], T2: [int2, uint2]}}
  28: {widen: {T1: float6, T2: float6}}
kernels: {cpu: {by: T2, narrow_floats: true}, cuda: untyped}
