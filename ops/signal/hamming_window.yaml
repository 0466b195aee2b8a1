op: HammingWindow
summary: alpha - beta cos(x), at even steps of x from 0 to 2 pi.
since: 17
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
relation: InferHammingWindow
history:
  29:
    note: The coefficients are 0.54 and 0.46 by default. Before, they were 25/46 and 21/46.
    add:
      attributes:
        alpha: {type: float, default: 0.54}
        beta: {type: float, default: 0.46}
    upgrade: KeepRationalCoefficients
kernels: {cpu: untyped}
