op: Range
summary: The numbers `start`, `start + delta` and so on, up to but not including `limit`.
since: 11
inputs:
  start: {type: T, rank: 0..1, use: decides_shape}
  limit: {type: T, rank: 0..1, use: decides_shape}
  delta: {type: T, rank: 0..1, use: decides_shape}
outputs: {output: T}
types: {T: [float32, float64, int16, int32, int64]}
relation: InferRange
any_rank: true
elements: RangeElements
history:
  27:
    add:
      attributes:
        stash_type:
          type: element_type
          default: float32
          doc: The precision to compute 16-bit floats in. Tenon computes all floats in float64.
    widen: {T: [float16, bfloat16]}
kernels: {cpu: T, cuda: {by: T, narrow_floats: false}}
