op: LinearAttentionGate
domain: com.microsoft
summary: The `decay` and `beta` of LinearAttention, from their projections.
since: 1
inputs:
  a: {type: T, rank: 3, doc: "Of shape [batch, length, heads]."}
  dt_bias: {type: float32, rank: 1, doc: One a head.}
  decay_scale: {type: float32, rank: 1, doc: One a head.}
  b: {type: T, rank: 3, optional: true, doc: Of the shape of `a`.}
outputs:
  decay: {type: T, doc: "decay_scale * Softplus(a + dt_bias), computed in float32."}
  beta: {type: T, optional: true, doc: Sigmoid(b).}
types: {T: [float16, bfloat16, float32]}
relation: InferLinearAttentionGate
expand: ExpandLinearAttentionGate
