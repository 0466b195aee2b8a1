// Orders a blueprint's steps so that the device's run without a break.

#ifndef TENON_FRONTEND_LOWER_UPLOAD_FIRST_H_
#define TENON_FRONTEND_LOWER_UPLOAD_FIRST_H_

#include "runtime/executor/blueprint.h"

namespace tenon::lower {

// Moves to the front what the host can compute from the inputs alone. In each
// segment, the copies to the device then go ahead of its work. Each such step
// would otherwise split the work that the device replays. Every step has a
// kernel.
void UploadFirst(Blueprint& blueprint);

}  // namespace tenon::lower

#endif  // TENON_FRONTEND_LOWER_UPLOAD_FIRST_H_
