#include <algorithm>
#include <cstring>
#include <map>

#include "ops/cuda/emulator/plain_loops.h"
#include "testing/cuda/library_stand_ins.h"

namespace tenon::cuda {
namespace {

using Raw = cudnnBackendDescriptor_t;
using Name = cudnnBackendAttributeName_t;

// What a descriptor was told. Each value is held in 64 bits.
struct Record {
  cudnnBackendDescriptorType_t type;
  std::map<Name, std::vector<int64_t>> values;
  int engine = 0;
  Raw graph = nullptr;
};

std::map<Raw, Record> records;

const std::vector<int64_t>& All(Raw raw, Name name) {
  return records.at(raw).values.at(name);
}

Raw AsRaw(int64_t value) { return reinterpret_cast<Raw>(value); }
Raw Part(Raw raw, Name name) { return AsRaw(All(raw, name)[0]); }

bool NeedsGpu(Raw raw) {
  switch (records.at(raw).type) {
    case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
    case CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR:
    case CUDNN_BACKEND_ENGINECFG_DESCRIPTOR:
    case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
    case CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
      return true;
    default:
      return false;
  }
}

cudnnStatus_t Succeed() { return CUDNN_STATUS_SUCCESS; }

cudnnStatus_t CreateHandle(cudnnHandle_t* handle) {
  *handle = reinterpret_cast<cudnnHandle_t>(&records);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t Create(cudnnBackendDescriptorType_t type, Raw* raw) {
  const cudnnStatus_t status =
      TENON_REAL(cudnnBackendCreateDescriptor)(type, raw);
  records[*raw] = {type};
  return status;
}

cudnnStatus_t Set(Raw raw, Name name, cudnnBackendAttributeType_t type,
                  int64_t count, const void* values) {
  const bool is_wide = type == CUDNN_TYPE_INT64 || type == CUDNN_TYPE_DOUBLE ||
                       type == CUDNN_TYPE_VOID_PTR ||
                       type == CUDNN_TYPE_HANDLE ||
                       type == CUDNN_TYPE_BACKEND_DESCRIPTOR;
  const size_t size = is_wide ? 8 : type == CUDNN_TYPE_BOOLEAN ? 1 : 4;
  std::vector<int64_t>& kept = records.at(raw).values[name];
  kept.assign(count, 0);
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(&kept[i], static_cast<const char*>(values) + i * size, size);
  return NeedsGpu(raw) ? CUDNN_STATUS_SUCCESS
                       : TENON_REAL(cudnnBackendSetAttribute)(raw, name, type,
                                                              count, values);
}

cudnnStatus_t Finalize(Raw raw) {
  if (!NeedsGpu(raw)) return TENON_REAL(cudnnBackendFinalize)(raw);
  const cudnnBackendDescriptorType_t type = records.at(raw).type;
  if (type == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR) {
    const Raw choice = Part(raw, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
    return cudnn_script.engines[records.at(choice).engine].plan;
  }
  return type == CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR &&
                 All(raw, CUDNN_ATTR_OPERATIONGRAPH_OPS).size() > 1
             ? cudnn_script.fused_graph
             : CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t Get(Raw raw, Name name, cudnnBackendAttributeType_t, int64_t most,
                  int64_t* count, void* values) {
  const auto give = [&]<typename Value>(const std::vector<Value>& all) {
    *count = std::min(most, std::ssize(all));
    std::copy_n(all.begin(), *count, static_cast<Value*>(values));
  };
  const Raw* const parts = static_cast<Raw*>(values);
  const int engine = records.at(raw).engine;
  *count = 1;
  if (name == CUDNN_ATTR_ENGINEHEUR_RESULTS) {
    *count = std::min(most, std::ssize(cudnn_script.engines));
    for (int i = 0; i < *count; ++i) {
      records.at(parts[i]).engine = i;
      records.at(parts[i]).graph =
          Part(raw, CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH);
    }
  } else if (name == CUDNN_ATTR_ENGINECFG_ENGINE) {
    records.at(parts[0]).engine = engine;
  } else if (name == CUDNN_ATTR_ENGINE_NUMERICAL_NOTE) {
    give(cudnn_script.engines[engine].numerics);
  } else if (name == CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE) {
    give(cudnn_script.engines[engine].behaviors);
  } else if (name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE) {
    give(std::vector<int64_t>{0});
  } else {
    return CUDNN_STATUS_BAD_PARAM;
  }
  return CUDNN_STATUS_SUCCESS;
}

bool IsChannelLast(Raw tensor) {
  const std::vector<int64_t>&extents =
            All(tensor, CUDNN_ATTR_TENSOR_DIMENSIONS),
        &strides = All(tensor, CUDNN_ATTR_TENSOR_STRIDES);
  int64_t stride = extents[1];
  for (size_t axis = extents.size(); axis-- > 2; stride *= extents[axis]) {
    if (strides[axis] != stride) return false;
  }
  return strides[1] == 1 && strides[0] == stride;
}

// Reads a graph back into Tenon's terms.
class Reading {
 public:
  explicit Reading(Raw pack) : pack_(pack) {}

  bool Read(const std::vector<int64_t>& operations) {
    bool is_sound = ReadConvolution(AsRaw(operations[0]));
    for (size_t i = 1; i < operations.size(); ++i)
      is_sound &= ReadStep(AsRaw(operations[i]));
    operands.output = Address(last_);
    return is_sound && operands.output != nullptr;
  }

  NhwcConvolution work = {};
  LibraryOperands operands = {};

 private:
  // Null for a virtual tensor, or one that is not laid out as Tenon's are.
  void* Address(Raw tensor) const {
    const std::vector<int64_t>& uids =
        All(pack_, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
    const auto uid =
        std::ranges::find(uids, All(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID)[0]);
    if (uid == uids.end() ||
        All(tensor, CUDNN_ATTR_TENSOR_IS_VIRTUAL)[0] != 0 ||
        !IsChannelLast(tensor))
      return nullptr;
    return AsRaw(
        All(pack_, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS)[uid - uids.begin()]);
  }

  static NhwcConvolution::Axes AxesOf(Raw raw, Name name, int skipped = 0) {
    NhwcConvolution::Axes axes = {};
    std::copy(All(raw, name).begin() + skipped, All(raw, name).end(),
              axes.begin());
    return axes;
  }

  bool ReadConvolution(Raw operation) {
    work.transposed =
        records.at(operation).type ==
        CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR;
    const auto part = [&](Name forward, Name backward) {
      return Part(operation, work.transposed ? backward : forward);
    };
    const Raw image = part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
                           CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX),
              weights = part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
                             CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W),
              result = part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
                            CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY),
              window =
                  part(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC);
    constexpr Name kExtents = CUDNN_ATTR_TENSOR_DIMENSIONS;
    const int64_t type = All(weights, CUDNN_ATTR_TENSOR_DATA_TYPE)[0];
    work.type = type == CUDNN_DATA_HALF       ? ElementType::kFloat16
                : type == CUDNN_DATA_BFLOAT16 ? ElementType::kBFloat16
                : type == CUDNN_DATA_DOUBLE   ? ElementType::kFloat64
                                              : ElementType::kFloat32;
    work.images = All(image, kExtents)[0];
    work.channels = All(weights, kExtents)[1];
    work.groups = All(image, kExtents)[1] / work.channels;
    work.filters = All(weights, kExtents)[0] / work.groups;
    work.rank =
        static_cast<int>(All(window, CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS)[0]);
    work.inputs = AxesOf(image, kExtents, 2);
    work.outputs = AxesOf(result, kExtents, 2);
    work.kernels = AxesOf(weights, kExtents, 2);
    work.strides = AxesOf(window, CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES);
    work.dilations = AxesOf(window, CUDNN_ATTR_CONVOLUTION_DILATIONS);
    work.pads_before = AxesOf(window, CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS);
    work.pads_after = AxesOf(window, CUDNN_ATTR_CONVOLUTION_POST_PADDINGS);
    operands.first = Address(work.transposed ? result : image);
    operands.second = Address(weights);
    last_ = work.transposed ? image : result;
    return operands.first != nullptr && operands.second != nullptr &&
           All(window, CUDNN_ATTR_CONVOLUTION_CONV_MODE)[0] ==
               CUDNN_CROSS_CORRELATION;
  }

  bool ReadStep(Raw operation) {
    const bool follows =
        Part(operation, CUDNN_ATTR_OPERATION_POINTWISE_XDESC) == last_ &&
        !work.fusion.relu;
    last_ = Part(operation, CUDNN_ATTR_OPERATION_POINTWISE_YDESC);
    const int64_t mode =
        All(Part(operation, CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR),
            CUDNN_ATTR_POINTWISE_MODE)[0];
    if (mode != CUDNN_POINTWISE_ADD) {
      work.fusion.relu = mode == CUDNN_POINTWISE_RELU_FWD;
      return follows && work.fusion.relu;
    }
    const Raw addend = Part(operation, CUDNN_ATTR_OPERATION_POINTWISE_BDESC);
    const bool is_whole = All(addend, CUDNN_ATTR_TENSOR_DIMENSIONS) ==
                          All(last_, CUDNN_ATTR_TENSOR_DIMENSIONS);
    (is_whole ? work.fusion.residual : work.fusion.bias) = true;
    (is_whole ? operands.residual : operands.bias) = Address(addend);
    return follows && Address(addend) != nullptr;
  }

  Raw pack_;
  Raw last_ = nullptr;
};

cudnnStatus_t Execute(cudnnHandle_t, Raw plan, Raw pack) {
  if (cudnn_script.execute != CUDNN_STATUS_SUCCESS) return cudnn_script.execute;
  const Record& choice =
      records.at(Part(plan, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG));
  cudnn_script.seen_engine = choice.engine;
  Reading reading(pack);
  if (!reading.Read(All(choice.graph, CUDNN_ATTR_OPERATIONGRAPH_OPS)))
    return CUDNN_STATUS_BAD_PARAM;
  ComputePlainly(reading.work, reading.operands);
  return CUDNN_STATUS_SUCCESS;
}

}  // namespace

void* CudnnStandIn(std::string_view name, void* real) {
  const std::map<std::string_view, void*> stand_ins = {
      {"cudnnCreate", reinterpret_cast<void*>(CreateHandle)},
      {"cudnnDestroy", reinterpret_cast<void*>(Succeed)},
      {"cudnnSetStream", reinterpret_cast<void*>(Succeed)},
      {"cudnnBackendCreateDescriptor", reinterpret_cast<void*>(Create)},
      {"cudnnBackendSetAttribute", reinterpret_cast<void*>(Set)},
      {"cudnnBackendFinalize", reinterpret_cast<void*>(Finalize)},
      {"cudnnBackendGetAttribute", reinterpret_cast<void*>(Get)},
      {"cudnnBackendExecute", reinterpret_cast<void*>(Execute)}};
  const auto found = stand_ins.find(name);
  return found != stand_ins.end() ? found->second : real;
}

}  // namespace tenon::cuda
