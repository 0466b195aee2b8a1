op: LinearAttention
summary: >
  Attention through a state S of fixed size, one for each head of the values. For each token, S
  decays, gains the outer product of the key and the value, and then gives scale * query S.
since: 27
inputs:
  query: {type: T, rank: 3, doc: "Of shape [batch, length, heads * size], as are key and value."}
  key: {type: T, rank: 3}
  value: {type: T, rank: 3}
  past_state:
    type: S
    rank: 4
    optional: true
    doc: "Of shape [batch, value heads, key size, value size]. Zeros by default."
  decay:
    type: T
    rank: 3
    optional: true
    doc: The logarithm of what multiplies S. A token has one for each head, or for each row of S.
  beta:
    type: T
    rank: 3
    optional: true
    doc: The rate of a delta rule. A token has one, or one for each head.
outputs:
  output: T
  present_state: {type: S, doc: "The final S, of the type of past_state, or else of the query."}
attributes:
  q_num_heads: {type: int, required: true, min: 1}
  kv_num_heads: {type: int, required: true, min: 1}
  update_rule:
    type: enum
    values: [linear, gated, delta, gated_delta]
    default: gated_delta
    doc: A gated rule takes `decay`. A delta rule stores beta * (value - key S) in place of the value.
  scale: {type: float, default: 0, doc: 0 means 1 / sqrt(key size).}
  chunk_size: {type: int, default: 64, doc: A hint that has no effect on the result.}
types:
  T: [float16, bfloat16, float32]
  S: [float16, bfloat16, float32]
relation: InferLinearAttention
any_rank: true
work: 4 * dim(query, 1) * size(present_state)
history:
  29:
    add:
      outputs:
        states:
          type: S
          optional: true
          doc: "S after each token, as [batch, length, value heads, key size, value size]."
      attributes:
        v_num_heads:
          type: int
          default: 0
          min: 0
          doc: >
            The heads of the values and the output, of which each head of the queries and keys
            serves an equal run. With 0, the values have the heads of the keys.
kernels: {cpu: T, cuda: T}
