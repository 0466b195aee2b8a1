#include <algorithm>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cpu/lookup/key_index.h"
#include "ops/ml/dict_vectorizer_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

class DictVectorizerCpu {
 public:
  Status Create(const Setup<DictVectorizerOp>& setup) {
    words_ = Vocabulary{setup.op.int64_vocabulary, setup.op.string_vocabulary}
                 .ToTensor();
    const ElementType type = setup.in.x.type.element;
    if (type == ElementType::kString) {
      zero_ = Tensor::Scalar<std::string_view>("");
    } else {
      TENON_ASSIGN(zero_, Tensor::Allocate(type, {}));
      std::fill_n(zero_.mutable_raw(), zero_.bytes(), std::byte{0});
    }
    return Ok();
  }

  Status Run(const Call<DictVectorizerOp>& call) const {
    const Tensor& keys = call.in.x.items()[0].tensor();
    const Tensor& values = call.in.x.items()[1].tensor();
    TENON_ASSIGN(call.out.y,
                 Tensor::Allocate(values.type(), {1, words_.size()}));
    cpu::KeyIndex(keys).Translate(words_, values, zero_, call.out.y, call.pool);
    return Ok();
  }

 private:
  Tensor words_;
  Tensor zero_;
};

}  // namespace tenon::ops
