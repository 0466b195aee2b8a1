"""Prints the codebooks of GGUF's IQ formats as a C++ header. The gguf package has them."""

from typing import Any

import numpy as np
from gguf import quants
from numpy.typing import NDArray


def grid(kind: Any) -> NDArray[Any]:
    kind.init_grid()
    return np.reshape(kind.grid, kind.grid_shape)


def definition(name: str, values: NDArray[Any]) -> str:
    extents = "".join(f"[{extent}]" for extent in values.shape)
    rows = str(values.astype(np.int8).tolist()).replace("[", "{").replace("]", "}")
    return f"TENON_GGUF_DEVICE constexpr int8_t k{name}Codebook{extents} = {rows};"


def main() -> None:
    print('#pragma once\n#include <cstdint>\n#include "ops/shared/gguf/format.h"')
    print("namespace tenon::gguf {")
    for name in ("IQ1_S", "IQ2_XXS", "IQ2_XS", "IQ2_S", "IQ3_XXS", "IQ3_S"):
        camel = "".join(word.capitalize() for word in name.split("_"))
        print(definition(camel, grid(getattr(quants, name))))
    print(definition("Iq4", np.array(quants.IQ4_NL.kvalues)))
    print("}")


if __name__ == "__main__":
    main()
