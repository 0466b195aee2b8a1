op: StringConcat
summary: Each string of `X` followed by one of `Y`, with broadcasting.
since: 20
inputs: {X: string, Y: string}
outputs: {Z: string}
relation: broadcast(X, Y)
kernels: {cpu: untyped}
