op: Adam
domain: ai.onnx.preview.training
summary: One step of gradient descent, by moving averages of the gradient and of its square.
since: 1
inputs:
  R: {type: T1, doc: The learning rate.}
  T: {type: T2, doc: How many steps came before.}
  inputs:
    type: T3
    variadic: true
    mixed: true
    doc: The tensors, then their gradients, then the averages of those, then the averages of their squares.
outputs:
  outputs: {type: T3, variadic: true, mixed: true, doc: The new values of all but the gradients.}
attributes:
  alpha: {type: float, default: 0.9, doc: The share of the average gradient that a step keeps.}
  beta: {type: float, default: 0.999, doc: The share of the average square that a step keeps.}
  epsilon: {type: float, default: 1.0e-6, doc: Added to the root of the average square.}
  norm_coefficient: {type: float, default: 0.0, doc: This much of a tensor is added to its gradient.}
  norm_coefficient_post: {type: float, default: 0.0, doc: The share of a tensor that is lost after the step.}
types:
  T1: [float32, float64]
  T2: int64
  T3: [float32, float64]
relation: InferAdam
any_rank: true
expand: ExpandAdam
