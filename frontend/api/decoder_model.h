// A decoder, loaded to generate one sequence at a time. The Python package's
// Decoder drives it.

#ifndef TENON_FRONTEND_API_DECODER_MODEL_H_
#define TENON_FRONTEND_API_DECODER_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tenon/tenon.h"

namespace tenon {

struct DecoderCache {
  std::string input;
  // With 0 for the axis of the tokens.
  std::vector<int64_t> shape;
  // A state of fixed size, such as a convolution's, has no such axis.
  std::optional<size_t> axis;
  // It may have spare rows, and its present is written in its own memory.
  // Otherwise each run's present is the next one's past.
  bool in_place = false;
  // If not 0, it keeps only the latest tokens, and needs at least so many rows.
  int64_t window = 0;
};

struct DecoderLayout {
  // In the order of their presents.
  std::vector<DecoderCache> caches;
  std::optional<int64_t> vocabulary;
  // A sequence of more tokens than one of these is computed in another way from
  // its first token on, as with LongRoPE's long factors.
  std::vector<int64_t> switch_lengths;
};

struct DecoderModel {
  static Result<DecoderModel> Load(const std::string& path,
                                   SessionOptions options);

  // Its outputs are logits, whose last row is that of the last token, and then
  // the presents.
  Session session;
  DecoderLayout layout;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_DECODER_MODEL_H_
