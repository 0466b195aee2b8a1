op: GlobalMaxPool
summary: The largest value of each channel of each image. The spatial axes stay, with extent 1.
since: 1
inputs:
  X: {type: T, rank: 2..}
outputs: {Y: T}
types: {T: floats}
relation: InferGlobalMaxPool
history:
  22: {widen: {T: bfloat16}}
expand: ExpandGlobalMaxPool
