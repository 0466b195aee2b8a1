// Runs of busy.onnx, from models.py.

#ifndef TENON_TESTING_SAFETY_BUSY_MODEL_H_
#define TENON_TESTING_SAFETY_BUSY_MODEL_H_

#include <cstdint>
#include <string>
#include <vector>
#include "tenon/tenon.h"

namespace tenon {

inline constexpr char kBusyModel[] = "testing/safety/busy.onnx";

// `count` rows of the table, from `first` on.
inline std::vector<NamedValue> Rows(int64_t count, int64_t first = 0) {
  std::vector<int64_t> rows(count);
  for (int64_t i = 0; i < count; ++i) rows[i] = first + i % 7;
  return {{"rows", Tensor::Vector(rows)}};
}

inline bool Same(const Result<std::vector<Value>>& a,
                 const Result<std::vector<Value>>& b) {
  return a.ok() && b.ok() && (*a)[0].tensor() == (*b)[0].tensor() &&
         (*a)[1].tensor() == (*b)[1].tensor();
}

}  // namespace tenon

#endif  // TENON_TESTING_SAFETY_BUSY_MODEL_H_
