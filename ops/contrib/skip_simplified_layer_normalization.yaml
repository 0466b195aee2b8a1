op: SkipSimplifiedLayerNormalization
domain: com.microsoft
summary: RMSNormalization of `input + skip + bias`, along the last axis.
since: 1
inputs:
  input: {type: T, rank: 2..3}
  skip: {type: T, rank: 2..3, doc: Broadcasts to `input`.}
  gamma: {type: T, rank: 1}
  bias: {type: T, rank: 1, optional: true}
outputs:
  output: T
  mean: {type: float32, optional: true, doc: "Zeros, since no mean is subtracted."}
  inv_std_var: {type: float32, optional: true, doc: 1 / sqrt(mean square + epsilon).}
  input_skip_bias_sum: {type: T, optional: true}
attributes:
  epsilon: {type: float, default: 1.0e-12}
types: {T: [float16, bfloat16, float32]}
relation: InferSkipSimplifiedLayerNormalization
expand: ExpandSkipSimplifiedLayerNormalization
