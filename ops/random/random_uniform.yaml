op: RandomUniform
summary: Draws a tensor evenly from [low, high).
since: 1
outputs:
  output: {type: T, type_from: dtype}
attributes:
  shape: {type: ints, min: 0, required: true}
  dtype: {type: element_type, default: float32}
  low: {type: float, default: 0.0}
  high: {type: float, default: 1.0}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types: {T: floats}
relation: InferRandomUniform
random: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
