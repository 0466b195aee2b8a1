op: DequantizedMean
domain: tenon
summary: >
  The mean of DequantizeLinear(X) over the spatial axes of X, of shape [batch, spatial..., channels].
  That of no elements is 0.
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs: {Y: float32}
attributes:
  scale: {type: float, required: true}
  zero_point: {type: int, required: true, min: -128, max: 255}
  keepdims: {type: bool, default: true, doc: Leaves each spatial axis in place with extent 1.}
types: {T: [int8, uint8]}
relation: InferDequantizedMean
kernels: {cpu: untyped}
