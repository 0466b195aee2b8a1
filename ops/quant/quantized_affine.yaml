op: QuantizedAffine
domain: tenon
summary: >
  QuantizeLinear(DequantizeLinear(X) * factor + shift), with a factor and a shift for each channel
  of X, of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 2.., use: reusable}
  factor:
    type: float32
    rank: 1..
    optional: true
    doc: "Of shape [channels], or [batch, 1..., channels] as in a squeeze-and-excite block."
  shift: {type: float32, rank: 1, optional: true}
outputs: {Y: T}
attributes:
  scales: {type: floats, required: true, doc: Those of X and Y.}
  zero_points: {type: ints, required: true, min: -128, max: 255, doc: Likewise.}
  relu: {type: bool, default: false, doc: A negative result becomes 0.}
types: {T: [int8, uint8]}
relation: InferQuantizedAffine
kernels: {cpu: untyped}
