op: GlobalLpPool
summary: The p-norm of each channel of each image. The spatial axes stay, with extent 1.
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs: {Y: T}
attributes:
  p: {type: float, default: 2.0}
types: {T: floats}
relation: InferGlobalLpPool
history:
  2:
    note: Before, `p` could be a fraction.
    change: {p: {type: int, min: 1, default: 2}}
    upgrade: PoolWithFractionalNorm
  22: {widen: {T: bfloat16}}
expand: ExpandGlobalLpPool
