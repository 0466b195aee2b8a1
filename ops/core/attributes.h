// A node's attributes by name, in the untyped form that files and upgrades use.

#ifndef TENON_OPS_CORE_ATTRIBUTES_H_
#define TENON_OPS_CORE_ATTRIBUTES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/relation.h"
#include "runtime/tensor.h"
#include "runtime/value_type.h"

namespace tenon {

struct ActivationDef;

// A bool, an axis and an element type are integers here, and an enum a string.
using AttributeValue =
    std::variant<int64_t, float, std::string, std::vector<int64_t>,
                 std::vector<float>, std::vector<std::string>, Tensor, Body,
                 ValueType, const ActivationDef*>;

class Attributes {
 public:
  struct Entry {
    friend bool operator==(const Entry&, const Entry&);

    std::string name;
    AttributeValue value;
  };

  // Out of line, so that no operator compiles the variant's machinery again.
  Attributes();
  Attributes(const Attributes&);
  Attributes(Attributes&&) noexcept;
  Attributes& operator=(const Attributes&);
  Attributes& operator=(Attributes&&) noexcept;
  ~Attributes();

  // Null if it is absent, or not a T.
  const AttributeValue* Find(std::string_view name) const;
  template <typename T>
  const T* Find(std::string_view name) const {
    return std::get_if<T>(Find(name));
  }

  // For an attribute that is required or has a default.
  template <typename T>
  const T& Get(std::string_view name) const {
    return *Find<T>(name);
  }

  void Set(std::string_view name, AttributeValue value);
  void Erase(std::string_view name);

  // In the order that they were first set.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

// Prints as in {axis=1, mode="linear"}.
void AppendTo(std::string& out, const Attributes& attributes);

}  // namespace tenon

#endif  // TENON_OPS_CORE_ATTRIBUTES_H_
