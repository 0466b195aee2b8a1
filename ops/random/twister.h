// The words of std::mt19937, made a block at a time so that vectors can do it.

#ifndef TENON_OPS_RANDOM_TWISTER_H_
#define TENON_OPS_RANDOM_TWISTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>

namespace tenon::ops {

class Twister {
 public:
  void Seed(uint32_t seed);
  void Seed(std::seed_seq& seeds);

  uint32_t operator()() {
    if (used_ == kWords) Refill();
    return words_[used_++];
  }

 private:
  static constexpr size_t kWords = std::mt19937::state_size;

  void Refill();

  std::array<uint32_t, kWords> state_ = {};
  std::array<uint32_t, kWords> words_ = {};
  size_t used_ = kWords;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_TWISTER_H_
