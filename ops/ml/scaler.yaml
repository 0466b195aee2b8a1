op: Scaler
domain: ai.onnx.ml
summary: Computes `(X - offset) * scale`.
since: 1
inputs:
  X: {type: T, use: reusable}
outputs: {Y: float32}
attributes:
  offset: {type: floats, default: [0.0], doc: "One for each position on the last axis, or one for all."}
  scale: {type: floats, default: [1.0], doc: Likewise.}
types: {T: [float32, float64, int32, int64]}
relation: InferScaler
any_rank: true
kernels: {cpu: T}
