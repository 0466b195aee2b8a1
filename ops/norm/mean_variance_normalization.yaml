op: MeanVarianceNormalization
summary: >
  Brings the elements over the listed axes to mean 0 and variance 1. The deviation is raised by
  `epsilon`, so that equal elements give 0.
since: 9
inputs:
  X: {type: T, use: reusable}
outputs: {Y: T}
attributes:
  axes: {type: ints, default: [0, 2, 3], doc: An empty list means all of them.}
types: {T: floats}
relation: InferMeanVarianceNormalization
history:
  13: {widen: {T: bfloat16}}
  29:
    add:
      attributes:
        epsilon: {type: float, default: 1.0e-9}
kernels: {cpu: T, cuda: T}
