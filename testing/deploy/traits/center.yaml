op: Center
domain: test.traits
summary: Takes away the mean along an axis.
since: 1
inputs: {x: T}
outputs:
  y: T
  mean: {type: T, optional: true, refused: true}
attributes:
  axis: {type: axis, of: x, default: 1}
types: {T: float32}
relation: same_as(x)
work: 2 * size(x)
permutation: along(axis)
kernels: {cpu: T}
