#include "ops/core/attributes.h"

#include <algorithm>
#include <utility>

#include "ops/shared/epilogue.h"
#include "runtime/base/text.h"

namespace tenon {
namespace {

struct Printer {
  std::string operator()(const std::string& text) const {
    return StrCat("\"", text, "\"");
  }
  std::string operator()(const ActivationDef* activation) const {
    return std::string(activation->name);
  }
  std::string operator()(Body body) const { return StrCat("#", body.index); }
  template <typename T>
  std::string operator()(const std::vector<T>& items) const {
    return StrCat("[", StrJoin(items, ","), "]");
  }
  template <typename T>
  std::string operator()(const T& value) const {
    return StrCat(value);
  }
};

}  // namespace

bool operator==(const Attributes::Entry& a, const Attributes::Entry& b) {
  return a.name == b.name && a.value == b.value;
}

Attributes::Attributes() = default;
Attributes::Attributes(const Attributes&) = default;
Attributes::Attributes(Attributes&&) noexcept = default;
Attributes& Attributes::operator=(const Attributes&) = default;
Attributes& Attributes::operator=(Attributes&&) noexcept = default;
Attributes::~Attributes() = default;

const AttributeValue* Attributes::Find(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  return entry == entries_.end() ? nullptr : &entry->value;
}

void Attributes::Set(std::string_view name, AttributeValue value) {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  if (entry == entries_.end()) {
    entries_.push_back({std::string(name), std::move(value)});
  } else {
    entry->value = std::move(value);
  }
}

void Attributes::Erase(std::string_view name) {
  std::erase_if(entries_,
                [&](const Entry& entry) { return entry.name == name; });
}

void AppendTo(std::string& out, const Attributes& attributes) {
  std::vector<std::string> parts;
  parts.reserve(attributes.entries().size());
  for (const auto& [name, value] : attributes.entries()) {
    parts.push_back(StrCat(name, "=", std::visit(Printer(), value)));
  }
  out += StrCat("{", StrJoin(parts, ", "), "}");
}

}  // namespace tenon
