#include <numeric>
#include <optional>
#include <vector>

#include "ops/core/kernel.h"
#include "testing/device/project_op.h"
#include "testing/device/toy_device.h"

namespace tenon::ops {

// Uses all three stages. It multiplies by the transposed weights, which Create
// packs if they are constant, and Run writes to scratch space if not.
class ProjectToy {
 public:
  Status Create(const Setup<ProjectOp>& setup) {
    const std::optional<Tensor>& weights = setup.in.weights.constant;
    if (!weights) return Ok();
    std::vector<float> transposed(weights->size());
    Transpose(weights->data<float>(), weights->shape(), transposed.data());
    TENON_ASSIGN(packed_, setup.device.Allocate(weights->bytes()));
    TENON_ASSIGN(const auto stream, setup.device.CreateStream());
    TENON_TRY(stream->Copy(packed_.get(), setup.device, transposed.data(),
                           Host(), weights->bytes()));
    setup.MarkPacked(setup.in.weights);
    return stream->Synchronize();
  }

  struct Plan {
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ProjectOp>& call) const {
    return Plan{packed_ ? 0 : call.in.weights.bytes()};
  }

  Status Run(const Call<ProjectOp>& call, const Plan& /*plan*/) const {
    auto& stream = static_cast<toy::ToyStream&>(call.stream);
    const Shape shape = call.in.weights.shape();
    TENON_ASSIGN(const auto transposed,
                 stream.Reach<float>(packed_ ? packed_.get() : call.scratch,
                                     Product(shape)));
    if (!packed_) {
      TENON_ASSIGN(const auto weights, stream.Reach<float>(call.in.weights));
      stream.Launch([=] { Transpose(weights.get(), shape, transposed.get()); });
    }
    TENON_ASSIGN(const auto x, stream.Reach<float>(call.in.x));
    TENON_ASSIGN(const auto y, stream.Reach<float>(call.out.y));
    stream.Launch([=] {
      for (int64_t i = 0; i < shape[1]; ++i) {
        y[i] = std::inner_product(x.get(), x.get() + shape[0],
                                  transposed.get() + i * shape[0], 0.0F);
      }
    });
    return Ok();
  }

 private:
  static void Transpose(const float* matrix, const Shape& shape,
                        float* target) {
    for (int64_t row = 0; row < shape[0]; ++row) {
      for (int64_t column = 0; column < shape[1]; ++column) {
        target[column * shape[0] + row] = *matrix++;
      }
    }
  }

  Buffer packed_;
};

}  // namespace tenon::ops
