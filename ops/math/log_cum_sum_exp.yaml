op: LogCumSumExp
summary: The logarithm of the running sum of exponentials along an axis, which does not overflow on the way.
since: 29
inputs: {X: T}
outputs: {Y: T}
attributes:
  axis: {type: axis, of: X, default: 0}
types: {T: floats}
relation: same_as(X)
kernels: {cpu: T, cuda: T}
