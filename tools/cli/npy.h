// Reads and writes NumPy's .npy files.
//
// NumPy has no bfloat16, float8, or 4- and 2-bit types. They are written as
// float32, int8 or uint8, which hold their values exactly.

#ifndef TENON_TOOLS_CLI_NPY_H_
#define TENON_TOOLS_CLI_NPY_H_

#include <string>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon::cli {

// `wanted` matters only if it is a type that NumPy lacks. The result then has
// that type if the file is as WriteNpy or ml_dtypes writes it.
Result<Tensor> ParseNpy(std::string_view data, ElementType wanted);

// The file appears whole or not at all.
Status WriteNpy(const std::string& path, const Tensor& tensor);

// The same for *plain* types, the numbers that NumPy has. A program that needs
// no others is smaller with these.
bool IsPlain(ElementType type);
Result<Tensor> ParsePlainNpy(std::string_view data, ElementType wanted);
Status WritePlainNpy(const std::string& path, const Tensor& tensor);

using NpyWriter = decltype(&WriteNpy);

Result<Tensor> ReadNpy(const std::string& path,
                       ElementType wanted = ElementType::kUndefined,
                       decltype(&ParseNpy) parse = ParseNpy);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_NPY_H_
