// Recognises a decoder by the names that exporters give its inputs and outputs.

#ifndef TENON_FRONTEND_API_DECODER_PORTS_H_
#define TENON_FRONTEND_API_DECODER_PORTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/onnx/model.h"
#include "runtime/base/status.h"

namespace tenon {

inline constexpr std::string_view kTokensInput = "input_ids";
inline constexpr std::string_view kMaskInput = "attention_mask";
inline constexpr std::string_view kPositionsInput = "position_ids";
inline constexpr std::string_view kCachePositionsInput = "cache_position";
inline constexpr std::string_view kHasPastInput = "use_cache_branch";
inline constexpr std::string_view kLogitCountInput = "num_logits_to_keep";

// Returns the names of the past inputs, or why the graph is no decoder. It is
// left with a batch of one, with a mask among its inputs, and with no outputs
// but the logits and then each past's present. Dimensions named in `fixed` keep
// their names.
Result<std::vector<std::string>> ArrangeDecoderPorts(
    onnx::Graph& graph, const std::map<std::string, int64_t>& fixed);

}  // namespace tenon

#endif  // TENON_FRONTEND_API_DECODER_PORTS_H_
