#include "ops/random/twister.h"

#include "ops/cpu/wide_loop.h"

namespace tenon::ops {
namespace {

using Standard = std::mt19937;

uint32_t Twist(uint32_t word, uint32_t next, uint32_t far) {
  constexpr uint32_t kLow = (1U << Standard::mask_bits) - 1;
  const uint32_t joined = (word & ~kLow) | (next & kLow);
  return far ^ joined >> 1 ^ (-(joined & 1) & uint32_t{Standard::xor_mask});
}

uint32_t Temper(uint32_t word) {
  word ^= word >> Standard::tempering_u;
  word ^= word << Standard::tempering_s & uint32_t{Standard::tempering_b};
  word ^= word << Standard::tempering_t & uint32_t{Standard::tempering_c};
  return word ^ word >> Standard::tempering_l;
}

}  // namespace

void Twister::Seed(uint32_t seed) {
  for (uint32_t i = 0; i < kWords; ++i) {
    state_[i] = seed;
    seed = Standard::initialization_multiplier * (seed ^ seed >> 30) + i + 1;
  }
  used_ = kWords;
}

void Twister::Seed(std::seed_seq& seeds) {
  seeds.generate(state_.begin(), state_.end());
  used_ = kWords;
}

void Twister::Refill() {
  cpu::RunWide([&s = state_, &words = words_] {
    constexpr size_t kShift = Standard::shift_size, kRest = kWords - kShift;
    for (size_t i = 0; i < kRest; ++i)
      s[i] = Twist(s[i], s[i + 1], s[i + kShift]);
    for (size_t i = kRest; i + 1 < kWords; ++i)
      s[i] = Twist(s[i], s[i + 1], s[i - kRest]);
    s.back() = Twist(s.back(), s[0], s[kShift - 1]);
    for (size_t i = 0; i < kWords; ++i) words[i] = Temper(s[i]);
  });
  used_ = 0;
}

}  // namespace tenon::ops
