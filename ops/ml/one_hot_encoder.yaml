op: OneHotEncoder
domain: ai.onnx.ml
summary: Marks each element's category with a one, along a new last axis.
since: 1
inputs:
  X: {type: T, doc: Floats are truncated to integers.}
outputs: {Y: float32}
attributes:
  cats_int64s: ints
  cats_strings: strings
  zeros:
    type: bool
    default: true
    doc: Whether an element of no category gives zeros, rather than an error.
types: {T: [float32, float64, int32, int64, string]}
relation: InferOneHotEncoder
kernels: {cpu: T}
