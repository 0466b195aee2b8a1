op: QuickGelu
domain: com.microsoft
summary: X * Sigmoid(alpha * X).
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.702}
types: {T: floats}
relation: same_as(X)
expand: ExpandQuickGelu
