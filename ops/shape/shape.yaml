op: Shape
summary: The extents of a tensor, or a range of them, as a vector.
since: 1
inputs:
  data: {type: T, use: shape_only}
outputs: {shape: int64}
types: {T: all_tensors}
relation: InferShape
any_rank: true
elements: ShapeElements
history:
  13: {widen: {T: bfloat16}}
  15:
    add:
      attributes:
        start: {type: int, default: 0, doc: The first axis. It is clamped to the rank.}
        end: {type: int, doc: The axis after the last. It is clamped to the rank.}
  19: {widen: {T: float8}}
  21: {widen: {T: [int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: {cpu: untyped}
