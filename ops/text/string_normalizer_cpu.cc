#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/text/letter_case.h"
#include "ops/text/string_normalizer_op.h"

namespace tenon::ops {

class StringNormalizerCpu {
 public:
  Status Create(const Setup<StringNormalizerOp>& setup) {
    mapper_ = CaseMapper(setup.op.locale.value_or(""));
    std::string key;
    for (const std::string& word : setup.op.stopwords) {
      TENON_TRY(ToKey(setup.op, word, key));
      stop_words_.insert(key);
    }
    return Ok();
  }

  Status Run(const Call<StringNormalizerOp>& call) const {
    using enum StringNormalizerOp::CaseChangeAction;
    const auto action = call.op.case_change_action;
    const auto to = action == kLower ? LetterCase::kLower : LetterCase::kUpper;
    std::vector<std::string_view> kept;
    std::string buffer;
    for (std::string_view word : call.in.x.values<std::string_view>()) {
      if (!stop_words_.empty()) {
        TENON_TRY(ToKey(call.op, word, buffer));
        if (stop_words_.contains(buffer)) continue;
      }
      if (action != kNone) {
        TENON_TRY(mapper_.Map(word, to, buffer));
        if (buffer != word) word = call.services.KeepString(buffer);
      }
      kept.push_back(word);
    }
    if (kept.empty()) kept.emplace_back();

    Shape shape = call.in.x.shape();
    shape.back() = std::ssize(kept);
    call.out.y = Tensor::Of(shape, kept);
    return Ok();
  }

 private:
  // The form in which a word is compared with the stop words.
  Status ToKey(const StringNormalizerOp& op, std::string_view word,
               std::string& key) const {
    if (!op.is_case_sensitive) {
      return mapper_.Map(word, LetterCase::kFolded, key);
    }
    key = word;
    return Ok();
  }

  CaseMapper mapper_;
  std::unordered_set<std::string> stop_words_;
};

}  // namespace tenon::ops
