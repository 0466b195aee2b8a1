op: TrainingDropout
domain: tenon
summary: >
  A Dropout that may be training. If it is, each element is zeroed with probability `ratio`, and
  the others are divided by 1 - ratio.
since: 1
inputs:
  data: {type: T, use: reusable}
  ratio:
    type: T1
    optional: true
    use: on_host
    doc: One element, at least 0 and below 1. By default 0.5.
  training_mode: {type: bool, use: on_host, doc: One element.}
outputs:
  output: T
  mask: {type: bool, optional: true, doc: Which elements were kept.}
attributes:
  seed: {type: int, doc: "With it, the mask is NumPy's RandomState(seed).rand(...) >= ratio."}
types:
  T: [floats, float8]
  T1: [floats, float8]
relation: InferTrainingDropout
random: true
kernels: {cpu: T, cuda: {by: T, narrow_floats: false}}
