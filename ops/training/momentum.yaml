op: Momentum
domain: ai.onnx.preview.training
summary: One step of gradient descent with momentum.
since: 1
inputs:
  R: {type: T1, doc: The learning rate.}
  T: {type: T2, doc: How many steps came before.}
  inputs:
    type: T3
    variadic: true
    mixed: true
    doc: The tensors, then their gradients, then their momenta.
outputs:
  outputs: {type: T3, variadic: true, mixed: true, doc: The new values of all but the gradients.}
attributes:
  alpha: {type: float, required: true, doc: The share of the momentum that a step keeps.}
  beta: {type: float, required: true, doc: The weight of the gradient in the momentum. It is 1 in the first step.}
  mode: {type: enum, values: [standard, nesterov], required: true}
  norm_coefficient: {type: float, required: true, doc: This much of a tensor is added to its gradient.}
types:
  T1: [float32, float64]
  T2: int64
  T3: [float32, float64]
relation: InferMomentum
any_rank: true
expand: ExpandMomentum
