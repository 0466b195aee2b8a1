op: FeatureVectorizer
domain: ai.onnx.ml
summary: Sets the rows of its inputs side by side, as floats.
since: 1
inputs:
  X: {type: T1, variadic: true, doc: A vector is one row. Axes after the first are flattened.}
outputs: {Y: float32}
attributes:
  inputdimensions:
    type: ints
    min: 0
    doc: The columns that each input gets. Its rows are cut, or padded with zeros, to fit.
types: {T1: [float32, float64, int32, int64]}
relation: InferFeatureVectorizer
kernels: {cpu: untyped}
