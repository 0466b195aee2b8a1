op: BatchNormalization
summary: >
  Normalises each channel, on axis 1, by a mean and a variance, then scales and shifts it. Inference
  uses the statistics that are given. Training uses those of the batch, and blends them into the
  given ones.
since: 1
inputs:
  X: {type: T, rank: 1.., use: reusable, doc: A vector counts as one channel.}
  scale: T
  B: T
  mean: T
  var: T
outputs:
  Y: T
  mean: {type: T, optional: true}
  var: {type: T, optional: true}
  saved_mean: {type: T, optional: true}
  saved_var: {type: T, optional: true}
attributes:
  epsilon: {type: float, default: 1.0e-5, doc: Added to the variance.}
  momentum: {type: float, default: 0.9, doc: The weight of the given statistics in the blend.}
  spatial: {type: bool, default: true}
  is_test: {type: bool, default: false}
  consumed_inputs: {type: ints, required: true}
types: {T: floats}
relation: InferBatchNormalization
history:
  6: {remove: consumed_inputs}
  7:
    note: Any output beyond `Y` selects training. Before, `is_test` decided.
    remove: is_test
    upgrade: TrainUnlessTest
  9:
    note: Statistics are for each channel. Before, with `spatial` off, they were for each position.
    remove: spatial
    upgrade: FlattenPositionsToChannels
  14:
    note: "`training_mode` selects training. Before, any output beyond `Y` did."
    remove: [saved_mean, saved_var]
    rename:
      inputs.mean: input_mean
      inputs.var: input_var
      outputs.mean: running_mean
      outputs.var: running_var
    add:
      attributes:
        training_mode: {type: bool, default: false}
      types: {U: floats}
    change: {input_mean: U, input_var: U, running_mean: U, running_var: U}
    widen: {T: bfloat16}
    upgrade: TrainIfStatisticsAreWanted
  15:
    remove: U
    add: {types: {T1: floats, T2: floats}}
    change: {scale: T1, B: T1, input_mean: T2, input_var: T2, running_mean: T2, running_var: T2}
kernels: {cpu: T, cuda: T}
