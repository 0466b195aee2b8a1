op: SwiGLU
summary: A gated linear unit, `Swish(A) * B`, of two tensors of one shape.
since: 28
inputs: {A: T, B: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.0, doc: As in Swish.}
types: {T: floats}
relation: InferSwiGLU
expand: ExpandSwiGLU
