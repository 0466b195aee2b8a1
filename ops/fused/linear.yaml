op: Linear
domain: tenon
summary: >
  A dense layer, activation(X @ W + B + residual), along the last axis of X. With W2 and W3 it is up
  to three layers of one input, such as attention's Q, K and V, each of which has operands like the
  first's. Only the first has a residual.
since: 1
inputs:
  X: {type: TX, rank: 1.., doc: "Of bytes if W is, and otherwise of floats."}
  W:
    type: TW
    rank: 2
    stays_narrow: true
    doc: >
      Of shape [inputs, outputs]. Its type is its format: floats of at most the width of X's, bytes,
      or in uint32 the block-quantised codes of MatMulNBits, which are `transposed`.
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
  W2: {type: TW, rank: 2, optional: true, stays_narrow: true}
  B2: {type: T, rank: 1, optional: true}
  W3: {type: TW, rank: 2, optional: true, stays_narrow: true}
  B3: {type: T, rank: 1, optional: true}
  X_scale:
    type: T
    optional: true
    doc: >
      Multiplies X. For bytes it has one element. For floats it has the shape of X, with 1 for each
      axis between the first and the last, as in a squeeze-and-excite block.
  X_zero_point: {type: TX, optional: true, doc: "For bytes, one element."}
  W_scale:
    type: S
    rank: 0..2
    optional: true
    stays_narrow: true
    doc: >
      For bytes, one float32 or one an output. For blocks, of shape [outputs, blocks] and of any
      width.
  W_zero_point:
    type: Z
    rank: 0..2
    optional: true
    doc: "Like W_scale. Those of blocks may be codes, with each output starting a byte."
  Y_scale: {type: float32, optional: true, doc: "For bytes, one element with which Y is quantised."}
  Y_zero_point: {type: Q, optional: true, doc: "One element, given with Y_scale."}
  W2_scale: {type: S, rank: 0..2, optional: true, stays_narrow: true}
  W2_zero_point: {type: Z, rank: 0..2, optional: true}
  Y2_scale: {type: float32, optional: true}
  Y2_zero_point: {type: Q, optional: true}
  W3_scale: {type: S, rank: 0..2, optional: true, stays_narrow: true}
  W3_zero_point: {type: Z, rank: 0..2, optional: true}
  Y3_scale: {type: float32, optional: true}
  Y3_zero_point: {type: Q, optional: true}
  X_more: {type: TX, variadic: true, at_least: 0, doc: "More of X, along its last axis."}
outputs:
  Y: TY
  Y2: {type: TY, optional: true}
  Y3: {type: TY, optional: true}
attributes:
  transposed: {type: bool, default: false, doc: "Weights are of shape [outputs, inputs]."}
  gated:
    type: bool
    default: false
    doc: The second layer has no activation and no output, and multiplies Y, as in SwiGLU.
  bits: {type: int, min: 2, max: 8, doc: "Of a block-quantised code: 2, 4 or 8."}
  block_size: {type: int, min: 16, max: 1073741824, doc: A multiple of 16.}
  depth: {type: int, min: 1, max: 1073741824, doc: The inputs that block-quantised weights take.}
  rounds_input:
    type: bool
    default: false
    doc: Block-quantised weights may meet each block of X rounded to int8.
groups: activation
types:
  TX: [float16, bfloat16, float32, int8, uint8]
  TW: [float16, bfloat16, float32, int8, uint8, uint32]
  T: [float16, bfloat16, float32]
  S: [float16, bfloat16, float32]
  Z: [float16, bfloat16, float32, int8, uint8]
  Q: [int8, uint8]
  TY: [float16, bfloat16, float32, int8, uint8]
relation: InferLinear
any_rank: true
work: LinearWork
kernels:
  cpu: TW
  cuda: {by: TW, only: [floats, int8, uint8]}
