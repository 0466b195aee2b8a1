op: RMSNormalization
summary: >
  Divides the elements over the trailing axes by their root mean square, then multiplies them by
  `scale`, which broadcasts to `X`.
since: 23
inputs:
  X: {type: T, use: reusable}
  scale: V
outputs: {Y: V}
attributes:
  axis: {type: axis, of: X, default: -1, doc: The first of the axes that are normalised.}
  epsilon: {type: float, default: 1.0e-5, doc: Added to the mean square.}
  stash_type:
    type: element_type
    default: float32
    doc: Has no effect. The mean square is as precise as `Y`, and at least as float32.
types: {T: floats, V: floats}
relation: broadcast_onto(X, scale)
kernels: {cpu: V, cuda: V}
