op: Adagrad
domain: ai.onnx.preview.training
summary: One step of gradient descent, at a rate that falls as an element's squared gradients add up.
since: 1
inputs:
  R: {type: T1, doc: The learning rate.}
  T: {type: T2, doc: How many steps came before.}
  inputs:
    type: T3
    variadic: true
    mixed: true
    doc: The tensors, then their gradients, then their sums of squared gradients.
outputs:
  outputs: {type: T3, variadic: true, mixed: true, doc: The new values of all but the gradients.}
attributes:
  decay_factor: {type: float, default: 0.0, doc: The rate is divided by 1 + T * decay_factor.}
  epsilon: {type: float, default: 1.0e-6, doc: Added to the root of the sum.}
  norm_coefficient: {type: float, default: 0.0, doc: This much of a tensor is added to its gradient.}
types:
  T1: [float32, float64]
  T2: int64
  T3: [float32, float64]
relation: InferAdagrad
any_rank: true
expand: ExpandAdagrad
