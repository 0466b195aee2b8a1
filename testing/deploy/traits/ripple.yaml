op: Ripple
domain: test.traits
summary: An activation, `x + height * sin(x)`.
since: 1
inputs: {x: T}
outputs: {y: T}
attributes:
  height: {type: float, default: 1.0}
types: {T: float32}
relation: same_as(x)
elementwise: true
activation: ActivateRipple
kernels: {cpu: T}
