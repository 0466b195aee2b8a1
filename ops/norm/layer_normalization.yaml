op: LayerNormalization
summary: >
  Brings the elements over the trailing axes to mean 0 and variance 1, then multiplies them by
  `Scale` and adds `B`. Both of those broadcast to `X`.
since: 17
inputs:
  X: {type: T, use: reusable}
  Scale: T
  B: {type: T, optional: true}
outputs:
  Y: T
  Mean: {type: U, optional: true, type_from: stash_type}
  InvStdDev: {type: U, optional: true, type_from: stash_type, doc: 1 / sqrt(variance + epsilon).}
attributes:
  axis: {type: axis, of: X, default: -1, doc: The first of the axes that are normalised.}
  epsilon: {type: float, default: 1.0e-5, doc: Added to the variance.}
  stash_type: {type: element_type, default: float32, doc: The type of `Mean` and `InvStdDev`.}
types:
  T: floats
  U: [float32, bfloat16]
relation: InferLayerNormalization
kernels: {cpu: T, cuda: T}
