op: RotateHalves
domain: tenon
summary: >
  X * cos + Concat(-second, first) * sin, where those are the halves of X's last axis. This is how
  PyTorch writes a rotary embedding.
since: 1
inputs:
  X: {type: T, rank: 1..}
  cos: {type: T, rank: 1.., doc: "It broadcasts with X, and has its last extent, as does sin."}
  sin: {type: T, rank: 1..}
outputs: {Y: T}
types: {T: [float16, bfloat16, float32]}
relation: InferRotateHalves
kernels: {cpu: T, cuda: T}
