// The step that copies a tensor between the host and the device.

#ifndef TENON_RUNTIME_EXECUTOR_TRANSFER_H_
#define TENON_RUNTIME_EXECUTOR_TRANSFER_H_

#include "runtime/kernel.h"

namespace tenon {

// One input and one output, whose slots say which way it goes. It needs no op.
extern const KernelDef kTransfer;

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_TRANSFER_H_
