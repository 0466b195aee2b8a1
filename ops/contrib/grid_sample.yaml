op: GridSample
domain: com.microsoft
summary: The standard's GridSample, from before the standard had it.
since: 1
inputs:
  X: {type: T, rank: 4}
  Grid: {type: T, rank: 4}
outputs: {Y: T}
attributes:
  mode: {type: enum, values: [bilinear, nearest, bicubic], default: bilinear}
  padding_mode: {type: enum, values: [zeros, border, reflection], default: zeros}
  align_corners: {type: bool, default: false}
types: {T: [float16, float32]}
relation: InferGridSample
expand: ExpandGridSample
