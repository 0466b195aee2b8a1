op: Size
summary: The number of elements in a tensor, as a scalar.
since: 1
inputs:
  data: {type: T, use: shape_only}
outputs: {size: int64}
types: {T: all_tensors}
relation: InferSize
any_rank: true
elements: SizeElements
history:
  13: {widen: {T: bfloat16}}
  19: {widen: {T: float8}}
  21: {widen: {T: [int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: {cpu: untyped}
