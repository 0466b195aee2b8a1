op: FlexAttention
domain: ai.onnx.preview
summary: >
  prob_mod(softmax(score_mod(scale * Q K'))) V for each head, where ' transposes. Each head of K
  and V serves an equal run of the heads of Q.
since: 1
inputs:
  Q: {type: T1, rank: 4, doc: "Of shape [batch, heads, length, size], as are K, V and Y."}
  K: {type: T1, rank: 4}
  V: {type: T1, rank: 4}
outputs: {Y: T1}
attributes:
  scale: {type: float, doc: "By default, 1 / sqrt(size)."}
  score_mod: {type: graph, doc: "Maps all the scores, as [batch, heads, queries, keys], to as many."}
  prob_mod: {type: graph, doc: The same for their softmax.}
  softmax_precision:
    type: element_type
    doc: The type that the graphs take and give. By default, float64 if Q is, and otherwise float32.
types: {T1: floats}
relation: InferFlexAttention
any_rank: true
work: 2 * (size(Q) + size(Y)) * dim(K, -2)
kernels: {cpu: {by: T1, narrow_floats: true}}
