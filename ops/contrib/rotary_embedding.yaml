op: RotaryEmbedding
domain: com.microsoft
summary: >
  The standard's RotaryEmbedding, with its inputs in another order and more ways to give the
  positions.
since: 1
inputs:
  input:
    type: T
    rank: 3..4
    doc: "Of shape [batch, heads, length, size] or [batch, length, heads * size]."
  position_ids:
    type: int64
    rank: 0..2
    doc: "Of shape [batch, length], or else one number, the position of the first token."
  cos_cache: {type: T, rank: 2, doc: "Of shape [positions, pairs]."}
  sin_cache: {type: T, rank: 2}
outputs: {output: T}
attributes:
  num_heads: {type: int, default: 0, min: 0, doc: "With 0, a head of an input of rank 3 turns whole."}
  rotary_embedding_dim:
    type: int
    default: 0
    min: 0
    doc: How many of a head's first elements turn. With 0, as many as the caches have pairs for.
  interleaved: {type: bool, default: false}
  scale: {type: float, doc: Has no effect.}
  is_packed_batching: {type: int, default: 0, min: 0, max: 0}
types: {T: [float16, bfloat16, float32]}
relation: InferRotaryEmbedding
kernels: {cpu: T, cuda: T}
