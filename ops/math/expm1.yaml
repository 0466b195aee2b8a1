op: Expm1
summary: "`exp(x) - 1`, accurate even where `exp(x)` would round to 1."
since: 29
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateExpm1
kernels: {cpu: T, cuda: T}
