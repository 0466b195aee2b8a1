op: GlobalAveragePool
summary: The mean of each channel of each image. The spatial axes stay, with extent 1.
since: 1
inputs:
  X: {type: T, rank: 2..}
outputs: {Y: T}
types: {T: floats}
relation: InferGlobalAveragePool
history:
  22: {widen: {T: bfloat16}}
expand: ExpandGlobalAveragePool
