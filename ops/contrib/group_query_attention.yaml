op: GroupQueryAttention
domain: com.microsoft
summary: >
  Attention with a KV cache, in which each head of keys and values serves an equal run of the
  heads of queries. A query from which every key is hidden gives zeros.
since: 1
inputs:
  query:
    type: T
    rank: 3
    doc: "Of shape [batch, length, heads * size]. Without `key`, the keys and values follow in it."
  key:
    type: T
    rank: 3
    optional: true
    doc: With a length of 0, the past is another layer's cache, and already holds the new tokens.
  value: {type: T, rank: 3, optional: true}
  past_key:
    type: T
    rank: 4
    optional: true
    use: cache
    doc: "Of shape [batch, kv_num_heads, room, size]."
  past_value: {type: T, rank: 4, optional: true, use: cache}
  seqlens_k:
    type: int32
    doc: For each sample, one less than its tokens, the past and the new ones together.
  total_sequence_length:
    type: int32
    rank: 0..1
    use: decides_shape
    doc: >
      The most tokens of any sample. If that is `length`, there is no past, and a shorter sample is
      padded at its end.
  cos_cache: {type: T, rank: 2, optional: true, doc: "Of shape [positions, pairs]."}
  sin_cache: {type: T, rank: 2, optional: true}
  position_ids:
    type: int64
    rank: 2
    optional: true
    doc: By default, the places in the cache. Without a past, every sample counts up from the first element.
  attention_bias:
    type: T
    rank: 4
    optional: true
    doc: >
      Added to the scores. Of shape [batch or 1, heads or 1, length, keys]. The lowest float32 hides
      a key, as -inf does.
  head_sink: {type: T, rank: 1, optional: true, doc: A score for each head that only takes weight away.}
  k_scale: {type: float32, optional: true, doc: "Refused, as is `v_scale`. They are for quantised caches."}
  v_scale: {type: float32, optional: true}
  q_norm_weight:
    type: T
    rank: 1
    optional: true
    doc: The scale of an RMS normalisation of each head's query, which comes before the rotation.
  k_norm_weight: {type: T, rank: 1, optional: true}
outputs:
  output: T
  present_key:
    type: T
    optional: true
    doc: The past, the new keys, and zeros in any room that is left, unless it is the past's memory.
  present_value: {type: T, optional: true}
  output_qk:
    type: T
    optional: true
    doc: >
      The scores, as [batch, heads, length, total_sequence_length], with 0 for each key that lies
      outside the query's window.
attributes:
  num_heads: {type: int, required: true, min: 1, max: 1048576}
  kv_num_heads: {type: int, required: true, min: 1, max: 1048576}
  scale: {type: float, default: 0, doc: "With 0, it is 1 / sqrt(size)."}
  softcap: {type: float, default: 0, doc: It applies only if it is positive.}
  local_window_size: {type: int, default: -1, doc: "Unless it is negative, a query sees only so many keys."}
  causal: {type: bool, default: true, doc: "Otherwise a query sees every key, and there can be no window."}
  sliding_window_cache:
    type: bool
    default: false
    doc: >
      The present has the shape of the past, and holds the latest tokens from row 0 on. When a token
      does not fit, the cache drops all but the last `local_window_size` - 1 first.
  qk_norm_epsilon: {type: float, default: 1.0e-6}
  q_norm_epsilon: {type: float, doc: "By default `qk_norm_epsilon`, as is `k_norm_epsilon`."}
  k_norm_epsilon: float
  do_rotary: {type: bool, default: false, doc: Turns the queries and the new keys first.}
  rotary_interleaved: {type: bool, default: false}
  smooth_softmax: {type: int, default: -1, doc: "With 1, `head_sink` is 0 by default."}
  qk_output:
    type: int
    default: 0
    min: 0
    max: 2
    doc: "`output_qk` is taken before the softmax (1) or after it (2)."
  k_quant_type: {type: enum, values: [NONE], default: NONE}
  v_quant_type: {type: enum, values: [NONE], default: NONE}
  kv_cache_bit_width: {type: int, doc: Has no effect.}
types: {T: [float16, bfloat16, float32]}
relation: InferGroupQueryAttention
work: GroupQueryAttentionWork
kernels:
  cpu: {by: T, narrow_floats: true}
  cuda: T
