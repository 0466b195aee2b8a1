#include "ops/random/random_source.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <random>
#include <utility>

#include "ops/cpu/convert/convert.h"
#include "ops/random/twister.h"
#include "runtime/platform/process.h"

namespace tenon::ops {
namespace {

double NextUniform(Twister& twister) {
  const uint64_t high = twister() >> 5;
  const uint64_t low = twister() >> 6;
  return static_cast<int64_t>(high << 26 | low) * 0x1p-53;
}

constinit std::atomic<bool> has_default_seed = false;
constinit std::atomic<uint64_t> next_default_seed = 0;

std::optional<uint64_t> DefaultSeed() {
  // So large a step keeps apart the nodes of neighbouring seeds.
  constexpr uint64_t kStep = 0x9E3779B97F4A7C15;
  return has_default_seed ? next_default_seed.fetch_add(kStep) : RandomSeed();
}

}  // namespace

void SetDefaultSeed(uint64_t seed) {
  next_default_seed = seed;
  has_default_seed = true;
}

struct RandomSource::State {
  std::mutex mutex;
  Twister twister;
  // Normal numbers come in pairs.
  std::optional<double> spare_normal;
};

RandomSource::Turn::Turn(const RandomSource& source) : state_(*source.state_) {
  state_.mutex.lock();
}

RandomSource::Turn::~Turn() { state_.mutex.unlock(); }

double RandomSource::Turn::Uniform() { return NextUniform(state_.twister); }

void RandomSource::Turn::Uniform(std::span<double> values) {
  for (double& value : values) value = NextUniform(state_.twister);
}

// Marsaglia's polar method. Points are found first and scaled after, so that no
// logarithm waits on a branch that chance decides.
void RandomSource::Turn::Normal(std::span<double> values) {
  if (state_.spare_normal && !values.empty()) {
    values[0] = *std::exchange(state_.spare_normal, {});
    values = values.subspan(1);
  }
  const auto fill_pairs = [&](std::span<double> pairs) {
    for (size_t i = 0; i < pairs.size();) {
      const double x = pairs[i + 1] = 2 * NextUniform(state_.twister) - 1;
      const double y = pairs[i] = 2 * NextUniform(state_.twister) - 1;
      const double square = x * x + y * y;
      i += 2 * ((square < 1) & (square > 0));
    }
    for (size_t i = 0; i < pairs.size(); i += 2) {
      const double square = pairs[i + 1] * pairs[i + 1] + pairs[i] * pairs[i];
      const double factor = std::sqrt(-2 * std::log(square) / square);
      pairs[i] *= factor;
      pairs[i + 1] *= factor;
    }
  };
  fill_pairs(values.first(values.size() / 2 * 2));
  if (values.size() % 2 == 0) return;
  double last[2];
  fill_pairs(last);
  values.back() = last[0];
  state_.spare_normal = last[1];
}

RandomSource::RandomSource() : state_(std::make_unique<State>()) {}
RandomSource::~RandomSource() = default;

Status RandomSource::Seed(std::optional<int64_t> seed) {
  if (seed && std::in_range<uint32_t>(*seed)) {
    state_->twister.Seed(*seed);
    return Ok();
  }
  const std::optional<uint64_t> bits = seed ? *seed : DefaultSeed();
  if (!bits) return IoError("the system gave no seed for random numbers");
  std::seed_seq halves = {*bits & UINT32_MAX, *bits >> 32};
  state_->twister.Seed(halves);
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

void RandomSource::Fill(
    Tensor& output,
    FunctionRef<void(Turn&, int64_t, std::span<double>)> draw) const {
  constexpr int64_t kChunk = 512;
  double values[kChunk];
  Turn turn(*this);
  for (int64_t begin = 0; begin < output.size(); begin += kChunk) {
    const int64_t count = std::min(kChunk, output.size() - begin);
    draw(turn, begin, std::span(values, count));
    cpu::Convert(ElementType::kFloat64, values, output.type(),
                 output.mutable_raw() + begin * SizeOf(output.type()), count);
  }
}

}  // namespace tenon::ops
