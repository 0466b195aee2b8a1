op: ConstantOfShape
summary: A tensor of a given shape that holds one value throughout.
since: 9
inputs:
  input: {type: T1, rank: 1, use: decides_shape}
outputs: {output: T2}
attributes:
  value: {type: tensor, doc: 'One element, which also gives the type. By default a float32 zero.'}
types:
  T1: int64
  T2: [numbers, bool]
relation: InferConstantOfShape
any_rank: true
history:
  20: {widen: {T2: [bfloat16, float8]}}
  21: {widen: {T2: [int4, uint4]}}
  23: {widen: {T2: float4e2m1}}
  24: {widen: {T2: float8e8m0}}
  25: {widen: {T2: [int2, uint2]}}
kernels: {cpu: untyped, cuda: untyped}
