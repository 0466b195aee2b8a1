#include "ops/random/random_source.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <random>
#include <utility>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {

struct RandomSource::State {
  std::mutex mutex;
  std::mt19937 twister;
  // Normal numbers come in pairs.
  std::optional<double> spare_normal;
};

RandomSource::Turn::Turn(const RandomSource& source) : state_(*source.state_) {
  state_.mutex.lock();
}

RandomSource::Turn::~Turn() { state_.mutex.unlock(); }

double RandomSource::Turn::Uniform() {
  const uint64_t high = state_.twister() >> 5;
  const uint64_t low = state_.twister() >> 6;
  return static_cast<int64_t>(high << 26 | low) * 0x1p-53;
}

// Marsaglia's polar method.
double RandomSource::Turn::Normal() {
  if (state_.spare_normal) return *std::exchange(state_.spare_normal, {});
  while (true) {
    const double x = 2 * Uniform() - 1;
    const double y = 2 * Uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * std::log(square) / square);
    state_.spare_normal = factor * x;
    return factor * y;
  }
}

RandomSource::RandomSource() : state_(std::make_unique<State>()) {}
RandomSource::~RandomSource() = default;

Status RandomSource::Seed(std::optional<int64_t> seed) {
  if (seed && std::in_range<uint32_t>(*seed)) {
    state_->twister.seed(*seed);
    return Ok();
  }
  uint64_t bits = seed.value_or(0);
  if (!seed && getentropy(&bits, sizeof bits) != 0) {
    return IoError("the system gave no seed for random numbers");
  }
  std::seed_seq halves = {bits & UINT32_MAX, bits >> 32};
  state_->twister.seed(halves);
  return Ok();
}

Status RandomSource::Seed(std::optional<float> seed) {
  std::optional<int64_t> number;
  if (seed) {
    const bool is_whole =
        std::abs(*seed) < 0x1p32 && std::trunc(*seed) == *seed;
    // The bits of any other seed keep it apart from its neighbours.
    number = is_whole ? static_cast<int64_t>(*seed)
                      : std::bit_cast<int64_t>(static_cast<double>(*seed));
  }
  return Seed(number);
}

void RandomSource::Fill(Tensor& output,
                        FunctionRef<double(Turn&, int64_t)> draw) const {
  constexpr int64_t kChunk = 512;
  double values[kChunk];
  Turn turn(*this);
  for (int64_t begin = 0; begin < output.size(); begin += kChunk) {
    const int64_t count = std::min(kChunk, output.size() - begin);
    for (int64_t i = 0; i < count; ++i) values[i] = draw(turn, begin + i);
    cpu::Convert(ElementType::kFloat64, values, output.type(),
                 output.mutable_raw() + begin * SizeOf(output.type()), count);
  }
}

}  // namespace tenon::ops
