op: QMoE
domain: com.microsoft
summary: >
  MoE with weights of 2, 4 or 8 bits. A weight is (code - zero point) * scale, with a scale and a
  zero point for each output or for each block of one. What is not described here is as in MoE.
since: 1
inputs:
  input: {type: T, rank: 2..3}
  router_probs: {type: T, rank: 2}
  fc1_experts_weights:
    type: uint8
    rank: 3
    doc: "Of shape [experts, outputs, inputs * bits / 8]. A byte's first code is in its low bits."
  fc1_scales: {type: S, rank: 2..3, doc: "Of shape [experts, outputs] or [experts, outputs, blocks]."}
  fc1_experts_bias: {type: T, rank: 2, optional: true}
  fc2_experts_weights: {type: uint8, rank: 3}
  fc2_scales: {type: S, rank: 2..3}
  fc2_experts_bias: {type: T, rank: 2, optional: true}
  fc3_experts_weights: {type: uint8, rank: 3, optional: true}
  fc3_scales: {type: S, rank: 2..3, optional: true}
  fc3_experts_bias: {type: T, rank: 2, optional: true}
  fc1_zero_points:
    type: uint8
    rank: 2..3
    optional: true
    doc: A code for each scale, packed along the last axis. By default, 2^(bits - 1).
  fc2_zero_points: {type: uint8, rank: 2..3, optional: true}
  fc3_zero_points: {type: uint8, rank: 2..3, optional: true}
  router_weights:
    type: T
    rank: 2
    optional: true
    doc: Of the shape of `router_probs`. The experts' weights, in place of a softmax.
  fc1_global_scale:
    type: float32
    optional: true
    doc: This and the rest are for weights that are floats, and are refused.
  fc2_global_scale: {type: float32, optional: true}
  fc1_act_scale: {type: float32, optional: true}
  fc2_act_scale: {type: float32, optional: true}
  fc1_act_block_scale: {type: T, optional: true}
  fc2_act_block_scale: {type: T, optional: true}
outputs: {output: T}
attributes:
  k: {type: int, default: 1, min: 1}
  normalize_routing_weights:
    type: bool
    default: false
    doc: For `router_weights`. The softmax is always normalised, as on ONNX Runtime's CPU.
  use_sparse_mixer: {type: bool, default: false}
  activation_type:
    type: enum
    values: [relu, relu2, gelu, silu, identity, swiglu, geglu]
    default: relu
  swiglu_fusion: {type: int, default: 0, min: 0, max: 2}
  activation_alpha: {type: float, default: 1.0}
  activation_beta: {type: float, default: 0.0}
  swiglu_limit: {type: float}
  swiglu_limit_after_activation: {type: bool, default: false}
  expert_weight_bits: {type: int, default: 4}
  fc1_expert_weight_bits: {type: int, doc: "By default `expert_weight_bits`, as are the next two."}
  fc2_expert_weight_bits: {type: int}
  fc3_expert_weight_bits: {type: int}
  block_size:
    type: int
    default: 0
    max: 1073741824
    doc: A multiple of 16. If it is not positive, an output's weights are one block.
  quant_type: {type: string, default: int, doc: The formats of floats are refused.}
  weights_prepacked: {type: int, default: -1, min: -1, max: 1, doc: "1, a GPU's layout, is refused."}
  accuracy_level: {type: int, default: 0, doc: "As in MatMulNBits, if the weights have blocks."}
types:
  T: [float16, bfloat16, float32]
  S: [float16, bfloat16, float32]
relation: InferQMoE
any_rank: true
discontinuous: true
work: >
  2 * k * size(input) * (dim(fc1_experts_weights, 1) + dim(fc3_experts_weights, 1) +
  dim(fc2_experts_weights, 2) * 8 / expert_weight_bits)
kernels: {cpu: T}
