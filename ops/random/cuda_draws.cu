#include "ops/random/cuda_draws.h"

#include <algorithm>
#include <span>
#include <vector>

#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/random/uniform_range.h"
#include "ops/shared/rounded_product.h"
#include "runtime/path_log.h"

namespace tenon::ops {

Result<Draws> Draws::Make(const RandomSource& source, bool seeded, Kind kind,
                          int64_t count, const KernelCall& call) {
  NotePath(seeded ? "drawn on the host" : "drawn on the GPU");
  RandomSource::Turn turn(source);
  if (!seeded) {
    const auto half = [&] {
      return static_cast<uint64_t>(turn.Uniform() * 0x1p32);
    };
    return Draws{nullptr, half() << 32 | half()};
  }
  constexpr int64_t kChunk = 1 << 15;
  std::vector<double> chunk(std::min(count, kChunk));
  auto* const drawn = reinterpret_cast<double*>(call.scratch);
  for (int64_t first = 0; first < count; first += kChunk) {
    const std::span<double> values(chunk.data(),
                                   std::min(kChunk, count - first));
    kind == Kind::kNormal ? turn.Normal(values) : turn.Uniform(values);
    TENON_TRY(call.stream.Copy(drawn + first, call.device, values.data(),
                               Host(), values.size_bytes()));
  }
  return Draws{drawn};
}

Status FillNormal(Draws draws, float mean, float scale, Tensor& output,
                  Stream& stream) {
  const auto y = cuda::AnyFloats::Of(&output);
  return cuda::ForEach(stream, output.size(), [=] __device__(int64_t i) {
    y.Write(i, mean + RoundedProduct<double>(scale, draws.Normal(i)));
  });
}

Status FillUniform(Draws draws, float low, float high, Tensor& output,
                   Stream& stream) {
  const auto y = cuda::AnyFloats::Of(&output);
  const UniformRange range(low, high, output.type());
  return cuda::ForEach(stream, output.size(), [=] __device__(int64_t i) {
    y.Write(i, range(draws.Uniform(i)));
  });
}

}  // namespace tenon::ops
