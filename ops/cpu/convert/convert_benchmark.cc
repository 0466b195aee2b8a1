#include <cstddef>
#include <cstdint>
#include <vector>

#include "ops/cpu/convert/convert.h"
#include "ops/cpu/elementwise/bandwidth_benchmark.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "runtime/element_type.h"

namespace tenon::cpu {
namespace {

using enum ElementType;

void Conversion(benchmark::State& state, ElementType from, ElementType to) {
  constexpr int64_t kCount = 1 << 16;
  std::vector<std::byte> input(kCount * SizeOf(from));
  std::vector<std::byte> output(kCount * SizeOf(to));
  Convert(kFloat32, RandomArray(kCount, 0, 100).data(), from, input.data(),
          kCount);
  MeasureBandwidth(state, input.size() + output.size(), [&](ThreadPool& pool) {
    Convert(from, input.data(), to, output.data(), kCount, {}, pool);
  });
}
BENCHMARK_CAPTURE(Conversion, float16_float32, kFloat16, kFloat32);
BENCHMARK_CAPTURE(Conversion, float32_float16, kFloat32, kFloat16);
BENCHMARK_CAPTURE(Conversion, float32_bfloat16, kFloat32, kBFloat16);
BENCHMARK_CAPTURE(Conversion, float32_float8, kFloat32, kFloat8E4M3FN);
BENCHMARK_CAPTURE(Conversion, float32_int32, kFloat32, kInt32);
BENCHMARK_CAPTURE(Conversion, uint8_float32, kUint8, kFloat32);
BENCHMARK_CAPTURE(Conversion, int64_float32, kInt64, kFloat32);

}  // namespace
}  // namespace tenon::cpu
