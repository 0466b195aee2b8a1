op: Log1p
summary: "`log(1 + x)`, accurate even where `1 + x` would round to 1."
since: 29
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateLog1p
kernels: {cpu: T, cuda: T}
