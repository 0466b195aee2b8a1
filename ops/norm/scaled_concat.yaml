op: ScaledConcat
domain: tenon
summary: >
  activation(Concat(parts) * scale + shift) along the last axis, which is how a DenseNet normalises
  the features of its earlier layers.
since: 1
inputs:
  scale: {type: T, rank: 1}
  shift: {type: T, rank: 1}
  parts: {type: T, variadic: true}
outputs: {Y: T}
groups: activation
types: {T: float32}
relation: InferScaledConcat
kernels: {cpu: T}
