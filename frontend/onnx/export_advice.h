// What to do about an operator that other engines have and Tenon lacks.

#ifndef TENON_FRONTEND_ONNX_EXPORT_ADVICE_H_
#define TENON_FRONTEND_ONNX_EXPORT_ADVICE_H_

#include <string_view>

namespace tenon::onnx {

// Empty if there is nothing to say.
std::string_view ExportAdvice(std::string_view domain, std::string_view name);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_EXPORT_ADVICE_H_
