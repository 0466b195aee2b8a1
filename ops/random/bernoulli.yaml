op: Bernoulli
summary: Draws 1 with the probability that each element gives, and otherwise 0.
since: 15
inputs:
  input: {type: T1, doc: Probabilities from 0 to 1.}
outputs: {output: T2}
attributes:
  dtype: {type: element_type, doc: By default that of the input.}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types:
  T1: [float16, float32, float64]
  T2: [numbers, bool]
relation: InferBernoulli
any_rank: true
random: true
history:
  22: {widen: {T1: bfloat16}}
kernels: {cpu: T1, cuda: untyped}
