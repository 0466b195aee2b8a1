// How a lowered model is stored. It knows no operator: each is stored by its
// place in the table and by its attributes, as its spec has them.

#ifndef TENON_FRONTEND_CACHE_MODEL_FORMAT_H_
#define TENON_FRONTEND_CACHE_MODEL_FORMAT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/api/engine.h"
#include "ops/core/op_table.h"
#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::cache {

// What the stored model only refers to: the operators, and the elements of its
// constants. Constants that share their elements have one number.
class References {
 public:
  struct Elements {
    std::span<const std::byte> bytes;
    Buffer owner;
  };

  explicit References(const OpTable& table) : table_(table) {}

  const OpTable& table() const { return table_; }

  // Returns their number.
  size_t Add(Elements elements);
  // By number.
  const std::vector<Elements>& constants() const { return constants_; }
  // Lets the constants be freed. PackedName still knows those that are not.
  void Release() { constants_.clear(); }

  // It is the same in each load of the stored model. Nothing if a source is not
  // one of the constants.
  std::optional<std::string> PackedName(Operands<const Fact> sources,
                                        const PackFormat& format) const;

 private:
  using Key = std::pair<const std::byte*, size_t>;

  static Key KeyOf(std::span<const std::byte> bytes);

  const OpTable& table_;
  std::vector<Elements> constants_;
  std::map<Key, size_t> numbers_;
};

// The model is one for the CPU. Its constants are added to `references`.
Result<std::string> EncodeModel(LoweredModel& model, References& references);

Result<LoweredModel> DecodeModel(std::string_view bytes,
                                 References& references);

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_MODEL_FORMAT_H_
