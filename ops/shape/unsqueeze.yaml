op: Unsqueeze
summary: Inserts axes of extent 1, at the listed positions of the output.
since: 1
inputs: {data: T}
outputs: {expanded: T}
attributes:
  axes: {type: ints, required: true}
types: {T: all_tensors}
relation: InferUnsqueeze
history:
  11:
    note: A negative axis counts from the back.
  13:
    attribute_to_input:
      axes: {type: int64, rank: 0..1, use: decides_shape}
    widen: {T: bfloat16}
  21: {widen: {T: [float8, int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: view
