op: LayerNormalization
domain: onnxruntime
summary: The standard's LayerNormalization, which ONNX Runtime's optimiser writes before opset 17 too.
since: 1
inputs:
  X: T
  Scale: T
  B: {type: T, optional: true}
outputs:
  Y: T
  Mean: {type: float32, optional: true}
  InvStdDev: {type: float32, optional: true}
attributes:
  axis: {type: axis, of: X, default: -1}
  epsilon: {type: float, default: 1.0e-5}
  stash_type: {type: int, default: 1, min: 1, max: 1}
types: {T: floats}
relation: InferLayerNormalization
expand: ExpandLayerNormalization
