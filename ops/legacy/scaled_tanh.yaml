op: ScaledTanh
domain: onnxruntime
summary: alpha * Tanh(beta * input).
since: 1
inputs: {input: T}
outputs: {output: T}
attributes:
  alpha: {type: float, required: true}
  beta: {type: float, required: true}
types: {T: floats}
relation: same_as(input)
expand: ExpandScaledTanh
