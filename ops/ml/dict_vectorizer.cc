#include "ops/ml/dict_vectorizer_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

Status InferDictVectorizer(const Infer<DictVectorizerOp>& node) {
  const Vocabulary words{node.op.int64_vocabulary, node.op.string_vocabulary};
  TENON_TRY(words.CheckHolds("*_vocabulary", node.in.x.type.map_key));
  node.out.y.type = {node.in.x.type.element};
  node.out.y.shape = Dims{1, words.size()};
  return Ok();
}

}  // namespace tenon::ops
