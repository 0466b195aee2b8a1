op: Binarizer
domain: ai.onnx.ml
summary: One where an element is above a threshold, and zero elsewhere. NaN gives zero.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  threshold: {type: float, default: 0.0}
types: {T: [float32, float64, int32, int64]}
relation: same_as(X)
elementwise: true
kernels: {cpu: T}
