op: WinogradConv
domain: tenon
summary: >
  A ChannelLastConv of one group that may take Winograd's method, which rounds more. Only a
  program that has this operator links the method.
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3..}
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
outputs: {Y: T}
groups: [window, activation]
types: {T: float32}
relation: InferWinogradConv
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: untyped}
