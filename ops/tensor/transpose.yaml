op: Transpose
summary: Reorders the axes.
since: 1
inputs: {data: T}
outputs: {transposed: T}
attributes:
  perm:
    type: ints
    doc: For each axis of the output, the axis of the input. By default they are reversed.
types: {T: all_tensors}
relation: InferTranspose
any_rank: true
history:
  13: {widen: {T: bfloat16}}
  21: {widen: {T: [float8, int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: {cpu: untyped, cuda: untyped}
