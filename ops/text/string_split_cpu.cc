#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/text/string_split_op.h"
#include "runtime/base/utf8.h"
#include "runtime/memory_budget.h"

namespace tenon::ops {
namespace {

using Pieces = std::vector<std::string_view>;

// Unicode's property White_Space.
bool IsSpace(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  constexpr std::u32string_view kOthers =
      U"\x85\u00A0\u1680\u2028\u2029\u202F\u205F\u3000";
  return (code >= 0x2000 && code <= 0x200A) ||
         kOthers.find(code) != std::u32string_view::npos;
}

// Removes and returns the spaces that `text` starts with, or else what comes
// before its first.
template <bool kSpaces>
std::string_view TakeWhile(std::string_view& text) {
  size_t size = 0;
  while (size < text.size()) {
    const auto byte = static_cast<uint8_t>(text[size]);
    if (byte < 0x80) {
      if (IsSpace(byte) != kSpaces) break;
      ++size;
    } else {
      const auto [code, bytes, is_valid] = FirstCharacter(text.substr(size));
      if (IsSpace(code) != kSpaces) break;
      size += bytes.size();
    }
  }
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

// In both of these, a negative number of `cuts` is no limit.
void SplitAtSpaces(std::string_view text, int64_t cuts, Pieces& pieces) {
  TakeWhile<true>(text);
  for (int64_t started = 0; !text.empty(); TakeWhile<true>(text)) {
    const std::string_view word = TakeWhile<false>(text);
    if (cuts < 0 || started++ <= cuts) {
      pieces.push_back(word);
    } else {
      pieces.back() = {pieces.back().begin(), word.end()};
    }
  }
}

void SplitAtDelimiter(std::string_view text, std::string_view delimiter,
                      int64_t cuts, Pieces& pieces) {
  for (int64_t made = 0; made != cuts; ++made) {
    const size_t at = text.find(delimiter);
    if (at == std::string_view::npos) break;
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  pieces.push_back(text);
}

}  // namespace

struct StringSplitCpu {
  Status Run(const Call<StringSplitOp>& call) const {
    const Tensor& x = call.in.x;
    TENON_ASSIGN(Tensor z, Tensor::Allocate(ElementType::kInt64, x.shape()));
    const int64_t cuts = call.op.maxsplit.value_or(-1);
    Pieces pieces;
    MemoryBudget::Claim claim;
    int64_t width = 0;
    int64_t* count = z.mutable_data<int64_t>();
    for (const std::string_view text : x.values<std::string_view>()) {
      const int64_t before = std::ssize(pieces);
      if (call.op.delimiter.empty()) {
        SplitAtSpaces(text, cuts, pieces);
      } else {
        SplitAtDelimiter(text, call.op.delimiter, cuts, pieces);
      }
      TENON_TRY(claim.RaiseTo(pieces.size() * sizeof pieces[0]));
      *count = std::ssize(pieces) - before;
      width = std::max(width, *count++);
    }

    Shape shape = x.shape();
    shape.push_back(width);
    TENON_ASSIGN(Tensor y, Tensor::Allocate(ElementType::kString, shape));
    auto* row = y.mutable_data<std::string_view>();
    auto next = pieces.begin();
    for (const int64_t length : z.values<int64_t>()) {
      row = std::fill_n(std::copy_n(next, length, row), width - length, "");
      next += length;
    }
    call.out.y = y;
    call.out.z = z;
    return Ok();
  }
};

}  // namespace tenon::ops
