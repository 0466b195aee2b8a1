op: GroupNormalization
summary: >
  Brings each group of neighbouring channels, in each item of the batch, to mean 0 and variance 1.
  Then scales and shifts each channel.
since: 18
deprecated: true
inputs:
  X: {type: T, rank: 2.., use: reusable}
  scale: T
  bias: T
outputs: {Y: T}
attributes:
  num_groups: {type: int, required: true, min: 1, doc: It must divide the number of channels.}
  epsilon: {type: float, default: 1.0e-5, doc: Added to the variance.}
types: {T: floats}
relation: InferGroupNormalization
history:
  21:
    note: "`scale` and `bias` have a value for each channel. Before, they had one for each group."
    add:
      attributes:
        stash_type:
          type: element_type
          default: float32
          doc: Has no effect. The moments are as precise as `X`, and at least as float32.
    deprecate: false
    upgrade: RepeatForEachChannel
kernels: {cpu: T, cuda: T}
