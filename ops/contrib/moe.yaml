op: MoE
domain: com.microsoft
summary: >
  A mixture of experts. Each token goes through the `k` experts with the largest logits, and their
  results are summed with the softmax of the logits as weights. An expert is
  fc2(activation(fc1(x))). With a gate, the activation is multiplied by fc3(x), or by the other half
  of fc1(x).
since: 1
inputs:
  input: {type: T, rank: 2..3, doc: The last axis is the hidden size. The others hold the tokens.}
  router_probs: {type: T, rank: 2, doc: "Logits, of shape [tokens, experts]."}
  fc1_experts_weights:
    type: W
    rank: 3
    stays_narrow: true
    doc: "Of shape [experts, inner, hidden], or [experts, 2 * inner, hidden] with `swiglu_fusion`."
  fc1_experts_bias: {type: T, rank: 2, optional: true}
  fc2_experts_weights: {type: W, rank: 3, stays_narrow: true, doc: "Of shape [experts, hidden, inner]."}
  fc2_experts_bias: {type: T, rank: 2, optional: true}
  fc3_experts_weights:
    type: W
    rank: 3
    optional: true
    stays_narrow: true
    doc: "Of shape [experts, inner, hidden]."
  fc3_experts_bias: {type: T, rank: 2, optional: true}
outputs: {output: T}
attributes:
  k: {type: int, default: 1, min: 1}
  normalize_routing_weights: {type: bool, default: false, doc: A token's `k` weights sum to 1.}
  use_sparse_mixer:
    type: bool
    default: false
    doc: Weighs two experts as Phi-3.5-MoE does, each by a softmax of the logits near its own.
  activation_type:
    type: enum
    values: [relu, relu2, gelu, silu, identity, swiglu, geglu]
    default: relu
    doc: >
      `relu2` is squared, and `gelu` is the tanh form. The last two need a gate: `geglu` is
      gelu(g) * up, and `swiglu` is g * sigmoid(alpha * g) * (up + beta).
  swiglu_fusion:
    type: int
    default: 0
    min: 0
    max: 2
    doc: "For `swiglu` and `geglu`. 0: up is fc3. 1: fc1 interleaves g and up. 2: it has g, then up."
  activation_alpha: {type: float, default: 1.0, doc: For `swiglu`.}
  activation_beta: {type: float, default: 0.0, doc: For `swiglu`.}
  swiglu_limit: {type: float, doc: "For `swiglu`, the bound of g from above and of up from both sides."}
  swiglu_limit_after_activation:
    type: bool
    default: false
    doc: The limit bounds g * sigmoid(alpha * g) instead of g.
types:
  T: [float16, bfloat16, float32]
  W: [float16, bfloat16, float32]
relation: InferMoE
any_rank: true
discontinuous: true
work: >
  2 * k * size(input) *
  (dim(fc1_experts_weights, 1) + dim(fc2_experts_weights, 2) + dim(fc3_experts_weights, 1))
kernels: {cpu: W}
