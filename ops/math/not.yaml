op: Not
summary: The opposite of each truth value.
since: 1
inputs: {X: bool}
outputs: {Y: bool}
relation: same_as(X)
elementwise: true
elements: NotElements
kernels: {cpu: untyped, cuda: untyped}
