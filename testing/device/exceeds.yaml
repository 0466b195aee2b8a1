op: Exceeds
domain: toy
summary: Whether any element is above a limit.
since: 1
inputs: {x: float32}
outputs: {y: bool}
attributes:
  limit: {type: float, required: true}
relation: InferExceeds
kernels: {cpu: untyped, toy: untyped}
