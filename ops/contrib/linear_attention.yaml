op: LinearAttention
domain: com.microsoft
summary: >
  The standard's LinearAttention, as onnxruntime-genai's builder writes it. If `kv_num_heads` is
  more than `q_num_heads`, it counts the heads of the values, and the keys have those of the queries.
since: 1
inputs:
  query: {type: T, rank: 3}
  key: {type: T, rank: 3}
  value: {type: T, rank: 3}
  past_state: {type: S, rank: 4, optional: true}
  decay: {type: T, rank: 3, optional: true}
  beta: {type: T, rank: 3, optional: true}
outputs: {output: T, present_state: S}
attributes:
  q_num_heads: {type: int, required: true, min: 1}
  kv_num_heads: {type: int, required: true, min: 1}
  update_rule: {type: enum, values: [linear, gated, delta, gated_delta], default: gated_delta}
  scale: {type: float, default: 0, doc: 0 means 1 / sqrt(key size).}
  chunk_size: {type: int, default: 64, doc: A hint that has no effect on the result.}
  state_window: {type: int, default: 0, min: 0, max: 0, doc: More is for speculative decoding.}
types:
  T: [float16, bfloat16, float32]
  S: [float16, bfloat16, float32]
relation: InferLinearAttention
any_rank: true
expand: ExpandLinearAttention
