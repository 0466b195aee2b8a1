op: Attention
summary: >
  softmax(scale * Q K' + mask) V for each head, where ' transposes. Each head of K and V serves an
  equal run of the heads of Q. A query from which every key is hidden gives zeros.
since: 23
inputs:
  Q:
    type: T1
    rank: 3..4
    doc: "Of shape [batch, heads, length, size] or [batch, length, heads * size], as are K, V and Y."
  K: {type: T1, rank: 3..4}
  V: {type: T2, rank: 3..4}
  attn_mask:
    type: U
    rank: 0..4
    optional: true
    doc: >
      Broadcasts to [batch, heads, queries, keys]. A number is added to the score, and false hides
      the key. A last axis that is too short to broadcast hides the keys past its end.
  past_key: {type: T1, rank: 4, optional: true, doc: Keys that come before those of K.}
  past_value: {type: T2, rank: 4, optional: true, doc: Values that come before those of V.}
outputs:
  Y: T1
  present_key: {type: T1, optional: true, doc: "past_key and then K, of rank 4."}
  present_value: {type: T2, optional: true, doc: "past_value and then V, of rank 4."}
  qk_matmul_output: {type: T1, optional: true, doc: "The scores, as [batch, heads, queries, keys]."}
attributes:
  q_num_heads: {type: int, doc: "The heads of Q, if it has rank 3."}
  kv_num_heads: {type: int, doc: "The heads of K and V, if they have rank 3."}
  scale: {type: float, doc: "By default, 1 / sqrt(size)."}
  softcap:
    type: float
    default: 0
    doc: Unless it is 0, a score becomes softcap * tanh(score / softcap) before the mask.
  is_causal:
    type: bool
    default: false
    doc: A query sees no key after its own position. That of query i is the past's length plus i.
  qk_matmul_output_mode:
    type: int
    default: 0
    min: 0
    max: 3
    doc: The scores are taken after the product (0), the softcap (1), the mask (2) or the softmax (3).
  softmax_precision:
    type: element_type
    doc: Has no effect. The softmax is in float64 if Q is, and otherwise in float32.
types:
  T1: floats
  T2: floats
  U: [numbers, bool]
relation: InferAttention
work: >
  2 * (size(Q) + size(Y))
  * (dim(past_key, -2) + dim(K, -2) - is_causal * (min(dim(Q, -2), dim(K, -2)) - 1) / 2)
history:
  24:
    add:
      inputs:
        nonpad_kv_seqlen:
          type: int64
          rank: 1
          optional: true
          doc: >
            How many keys of each sample are not padding. The last query has the position of the
            last of them.
  25:
    add:
      attributes:
        left_window_size:
          type: int
          default: -1
          min: -1
          doc: How many keys before its own position a query sees. With -1, all.
        right_window_size: {type: int, default: -1, min: -1, doc: And how many after it.}
kernels: {cpu: T1, cuda: T1}
