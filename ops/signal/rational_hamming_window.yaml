op: RationalHammingWindow
domain: tenon
summary: >
  (25 - 21 cos(x)) / 46, at even steps of x from 0 to 2 pi. This is HammingWindow before opset 29,
  whose coefficients no float attribute holds.
since: 1
inputs:
  size: {type: T1, use: decides_shape}
outputs:
  output: {type: T2, type_from: output_datatype}
attributes:
  output_datatype: {type: element_type, default: float32}
  periodic:
    type: bool
    default: true
    doc: Stops a step short of 2 pi. Otherwise the window is symmetric, and NaN if its size is 1.
types:
  T1: [int32, int64]
  T2: numbers
relation: InferRationalHammingWindow
kernels: {cpu: untyped}
