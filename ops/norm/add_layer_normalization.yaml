op: AddLayerNormalization
domain: tenon
summary: >
  The LayerNormalization or RMSNormalization of `X + X_bias + skip` along its last axis. Those three
  broadcast. On a GPU it takes one launch.
since: 1
inputs:
  X: {type: T, use: reusable}
  skip: T
  scale: T
  B: {type: T, optional: true}
  X_bias: {type: T, optional: true}
outputs:
  Y: T
  sum: {type: T, optional: true}
attributes:
  epsilon: {type: float, default: 1.0e-5}
  subtracts_mean: {type: bool, default: true, doc: False for RMSNormalization.}
types: {T: [float16, bfloat16, float32]}
relation: InferAddLayerNormalization
kernels: {cpu: T, cuda: T}
