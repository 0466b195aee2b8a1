op: DynamicSlice
domain: onnxruntime
summary: Slice with its bounds as inputs, from before opset 10 made them so.
since: 1
inputs:
  data: T
  starts: {type: Tind, rank: 1, use: decides_shape}
  ends: {type: Tind, rank: 1, use: decides_shape}
  axes: {type: Tind, rank: 1, use: decides_shape, optional: true}
outputs: {output: T}
types:
  T: [numbers, bool, string]
  Tind: [int32, int64]
relation: InferDynamicSlice
expand: ExpandDynamicSlice
