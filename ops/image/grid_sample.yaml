op: GridSample
summary: Reads images of shape [batch, channels, spatial...] at the positions that a grid lists.
since: 16
inputs:
  X: {type: T1, rank: 3.., doc: Interpolated integers are truncated. Strings need `nearest`.}
  grid:
    type: T2
    rank: 3..
    doc: >-
      Of shape [batch, spatial..., axes], with the last axis's coordinate first. The image spans
      -1 to 1. At a NaN it is zero.
outputs: {Y: T1}
attributes:
  mode: {type: enum, values: [bilinear, nearest, bicubic], default: bilinear}
  padding_mode: {type: enum, values: [zeros, border, reflection], default: zeros}
  align_corners:
    type: bool
    default: false
    doc: Puts -1 and 1 at the centers of the outermost pixels, rather than at their edges.
types: {T1: [all_tensors, not bfloat16], T2: [floats, not bfloat16]}
relation: InferGridSample
history:
  20:
    note: Works on any number of spatial axes, and so the modes lose their `bi`.
    change:
      mode: {values: [linear, nearest, cubic], default: linear}
    upgrade: RenamePlanarModes
  22: {widen: {T1: bfloat16, T2: bfloat16}}
kernels: {cpu: T1, cuda: {by: T1, only: floats}}
