op: FastGelu
domain: com.microsoft
summary: Gelu(X + bias), in the form with tanh.
since: 1
inputs:
  X: {type: T, rank: 1..}
  bias: {type: T, rank: 1, optional: true}
outputs: {Y: T}
types: {T: floats}
relation: InferFastGelu
expand: ExpandFastGelu
