op: GatedAdd
domain: com.microsoft
summary: X + Y * gate, with one gate a row. Qwen 3.5's mixtures of experts add their shared expert so.
since: 1
inputs:
  X: {type: T, rank: 1..}
  Y: {type: T, doc: Of the shape of X.}
  gate: {type: T, rank: 1.., doc: "Of the shape of X, but for a last axis of 1, or that of `gate_weight`."}
  gate_weight:
    type: T
    rank: 2
    optional: true
    doc: "Of shape [inputs, 1]. With it, a row's gate is Sigmoid(gate @ gate_weight)."
outputs: {output: T}
types: {T: [float16, bfloat16, float32]}
relation: InferGatedAdd
expand: ExpandGatedAdd
