// How a Session is made, for the loaders in this folder.

#ifndef TENON_FRONTEND_API_SESSION_LOADER_H_
#define TENON_FRONTEND_API_SESSION_LOADER_H_

#include "frontend/api/model_source.h"
#include "tenon/tenon.h"

namespace tenon {

struct SessionLoader {
  static Result<Session> Load(const ModelSource& source,
                              const SessionOptions& options);
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_SESSION_LOADER_H_
