op: Halve
domain: toy
summary: Half of each element.
since: 1
inputs: {x: T}
outputs: {y: T}
types: {T: [float32, float64]}
relation: same_as(x)
elementwise: true
kernels: {cpu: T, toy: T}
