// A folder that keeps models optimised and packed, for later loads to map. See
// docs/weight-cache.md.

#ifndef TENON_FRONTEND_CACHE_WEIGHT_CACHE_H_
#define TENON_FRONTEND_CACHE_WEIGHT_CACHE_H_

#include <memory>
#include <string>

#include "frontend/api/engine.h"
#include "frontend/api/model_source.h"

namespace tenon::cache {

// An engine for the CPU from the model's entry, which is written first if it is
// missing, stale or damaged.
Result<std::unique_ptr<Engine>> LoadEngine(const std::string& folder,
                                           const ModelSource& source,
                                           const SessionOptions& options,
                                           const OpTable& table);

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_WEIGHT_CACHE_H_
