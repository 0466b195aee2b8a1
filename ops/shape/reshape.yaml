op: Reshape
summary: The same elements under another shape. In it, 0 copies an extent and -1 takes what is left.
since: 1
inputs: {data: T}
outputs: {reshaped: T}
attributes:
  shape: ints
  consumed_inputs: ints
types: {T: floats}
relation: InferReshape
any_rank: true
history:
  5:
    remove: consumed_inputs
    attribute_to_input:
      shape: {type: int64, rank: 1, use: decides_shape}
    widen: {T: all_tensors}
  13: {widen: {T: bfloat16}}
  14:
    add:
      attributes:
        allowzero: {type: bool, default: false, doc: Makes 0 an extent of zero rather than a copy.}
  19: {widen: {T: float8}}
  21: {widen: {T: [int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: view
