op: ThresholdedRelu
domain: onnxruntime
summary: The standard's ThresholdedRelu, before opset 10.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
types: {T: floats}
relation: same_as(X)
expand: ExpandThresholdedRelu
