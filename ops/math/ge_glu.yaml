op: GeGLU
summary: A gated linear unit, `Gelu(A) * B`, of two tensors of one shape. It rounds 16-bit floats once.
since: 29
inputs: {A: T, B: T}
outputs: {Y: T}
attributes:
  approximate: {type: enum, values: [none, tanh], default: none, doc: As in Gelu.}
types: {T: floats}
relation: InferGeGLU
expand: ExpandGeGLU
