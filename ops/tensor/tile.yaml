op: Tile
summary: Repeats a tensor a given number of times along each axis.
since: 1
inputs: {input: T, tiles: T, axis: T}
outputs: {output: T}
types: {T: floats}
relation: InferTile
history:
  6:
    note: Takes a count for every axis. Before, it took one count and one axis, as floats.
    remove: axis
    rename: {tiles: repeats}
    change:
      repeats: {type: int64, rank: 1, use: decides_shape}
    widen: {T: all_tensors}
    upgrade: RepeatOtherAxesOnce
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
