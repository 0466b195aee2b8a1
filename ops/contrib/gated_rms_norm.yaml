op: GatedRMSNorm
domain: com.microsoft
summary: >
  RMSNormalization of each run of the last axis that is as long as `scale`, times
  activation(gate), computed in float32.
since: 1
inputs:
  X: {type: T, rank: 1..}
  scale: {type: T, rank: 1}
  gate: {type: T, doc: Of the shape of X.}
outputs: {Y: T}
attributes:
  activation: {type: enum, values: [silu, swish, sigmoid], default: silu}
  epsilon: {type: float, default: 1.0e-5}
types: {T: [float16, bfloat16, float32]}
relation: InferGatedRMSNorm
expand: ExpandGatedRMSNorm
