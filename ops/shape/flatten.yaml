op: Flatten
summary: A matrix whose rows span the axes before `axis`, and whose columns span the rest.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes:
  axis: {type: axis, of: input, past_end: true, default: 1}
types: {T: floats}
relation: InferFlatten
any_rank: true
history:
  9: {widen: {T: all_tensors}}
  11:
    note: A negative axis counts from the back.
  13: {widen: {T: bfloat16}}
  21: {widen: {T: [float8, int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: view
