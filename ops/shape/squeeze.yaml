op: Squeeze
summary: Drops the listed axes, which must have extent 1, or with no list all that do.
since: 1
inputs: {data: T}
outputs: {squeezed: T}
attributes: {axes: ints}
types: {T: all_tensors}
relation: InferSqueeze
history:
  11:
    note: A negative axis counts from the back.
  13:
    note: An empty list drops no axis. Before, it was the same as no list.
    attribute_to_input:
      axes: {type: int64, optional: true, rank: 0..1, use: decides_shape}
    widen: {T: bfloat16}
    upgrade: ForgetEmptyAxes
  21: {widen: {T: [float8, int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: view
