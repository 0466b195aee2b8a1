op: QuantizeColours
domain: tenon
summary: >
  QuantizeLinear of images of shape [batch, 3, spatial...], which gives them as
  [batch, spatial..., 3].
since: 1
inputs:
  X: {type: float32, rank: 3..}
  scale: {type: float32, doc: One element.}
  zero_point: {type: T, doc: One element.}
outputs: {Y: T}
types: {T: [int8, uint8]}
relation: InferQuantizeColours
kernels: {cpu: untyped}
