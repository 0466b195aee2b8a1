op: Normalizer
domain: ai.onnx.ml
summary: Divides each row by its norm, unless that is zero.
since: 1
inputs:
  X: {type: T, rank: 1..2}
outputs: {Y: float32}
attributes:
  norm:
    type: enum
    values: [MAX, L1, L2]
    default: MAX
    doc: MAX is the greatest element, with its sign, and not the greatest magnitude.
types: {T: [float32, float64, int32, int64]}
relation: same_as(X)
kernels: {cpu: T}
