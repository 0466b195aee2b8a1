op: ArrayFeatureExtractor
domain: ai.onnx.ml
summary: Picks elements along the last axis.
since: 1
inputs:
  X: {type: T, rank: 1.., doc: A vector is taken as one row.}
  Y: {type: int64, doc: "The indices, in any shape."}
outputs: {Z: T}
types: {T: [float32, float64, int32, int64, string]}
relation: InferArrayFeatureExtractor
expand: ExpandArrayFeatureExtractor
