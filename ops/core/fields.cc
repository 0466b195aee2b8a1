#include "ops/core/fields.h"

namespace tenon::fields {

template <typename T>
void Store(Attributes& attributes, std::string_view name, const T& value) {
  attributes.Set(name, value);
}

template void Store(Attributes&, std::string_view, const int64_t&);
template void Store(Attributes&, std::string_view, const float&);
template void Store(Attributes&, std::string_view, const std::string&);
template void Store(Attributes&, std::string_view, const std::vector<int64_t>&);
template void Store(Attributes&, std::string_view, const std::vector<float>&);
template void Store(Attributes&, std::string_view,
                    const std::vector<std::string>&);
template void Store(Attributes&, std::string_view, const Tensor&);
template void Store(Attributes&, std::string_view, const Body&);
template void Store(Attributes&, std::string_view, const ValueType&);
template void Store(Attributes&, std::string_view, const ActivationDef* const&);

}  // namespace tenon::fields
