op: Imputer
domain: ai.onnx.ml
summary: Replaces the elements that equal a marker, which may be NaN.
since: 1
inputs:
  X: {type: T, use: reusable}
outputs: {Y: T}
attributes:
  imputed_value_floats: {type: floats, doc: "One for each position on the last axis, or one for all."}
  imputed_value_int64s: {type: ints, doc: "The same, for an input of integers."}
  replaced_value_float: {type: float, default: 0.0}
  replaced_value_int64: {type: int, default: 0}
types: {T: [float32, float64, int32, int64]}
relation: InferImputer
any_rank: true
kernels: {cpu: T}
