op: SimplifiedLayerNormalization
summary: >
  RMSNormalization under the name that ONNX Runtime gave it, in the main domain although the
  standard lacks it.
since: 1
inputs: {X: T, scale: V}
outputs:
  Y: V
  inv_std_var: {type: float32, optional: true, doc: 1 / sqrt(mean square + epsilon).}
attributes:
  axis: {type: axis, of: X, default: -1}
  epsilon: {type: float, default: 1.0e-5}
  stash_type: {type: element_type, default: float32, doc: Has no effect.}
types: {T: [floats, bfloat16], V: [floats, bfloat16]}
relation: InferSimplifiedLayerNormalization
expand: ExpandSimplifiedLayerNormalization
