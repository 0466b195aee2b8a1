# The groups of attributes that a spec can list in `groups`. Each generates one struct.

activation:
  min: {type: float, doc: The lower bound of a clamp.}
  max: {type: float, doc: The upper bound of a clamp.}
  function: {type: activation, doc: "The operator to apply, in place of a clamp."}
  alpha: {type: float, doc: Its first attribute.}
  beta: {type: float, doc: Its second attribute.}

window:
  auto_pad: {type: enum, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID], default: NOTSET}
  kernel_shape: {type: ints, min: 1}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
