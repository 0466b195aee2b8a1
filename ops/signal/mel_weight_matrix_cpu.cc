#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/signal/mel_weight_matrix_op.h"

namespace tenon::ops {

class MelWeightMatrixCpu {
 public:
  Status Run(const Call<MelWeightMatrixOp>& call) const {
    const double rate = cpu::NumberIn(call.in.sample_rate);
    const double lower = cpu::NumberIn(call.in.lower_edge_hertz);
    const double upper = cpu::NumberIn(call.in.upper_edge_hertz);
    if (rate < 1) return Invalid("sample_rate must be positive, not ", rate);
    if (!(0 <= lower && lower <= upper && std::isfinite(upper))) {
      return Invalid(lower, " to ", upper, " Hz is not a range of frequencies");
    }

    Tensor& output = call.out.output;
    const int64_t bands = output.shape()[1];
    // The standard's own data takes one step more than there are gaps between
    // corners, and scales by one bin more than the length.
    const double step = (ToMels(upper) - ToMels(lower)) / (bands + 2);
    const double bins = cpu::NumberIn(call.in.dft_length) + 1;
    const auto corner = [&](int64_t index) {
      return std::floor(bins * ToHertz(index * step + ToMels(lower)) / rate);
    };
    std::fill_n(output.mutable_raw(), output.bytes(), std::byte{0});
    for (int64_t band = 0; band < bands; ++band) {
      DrawTriangle(corner(band), corner(band + 1), corner(band + 2), band,
                   output);
    }
    return Ok();
  }

 private:
  static double ToMels(double hertz) {
    return 2595 * std::log10(1 + hertz / 700);
  }
  static double ToHertz(double mels) {
    return 700 * (std::pow(10, mels / 2595) - 1);
  }

  static void DrawTriangle(double left, double peak, double right, int64_t band,
                           Tensor& output) {
    const double bins = output.shape()[0];
    for (int64_t bin = std::min(left, bins); bin < bins && bin <= right;
         ++bin) {
      const double weight = bin == peak  ? 1
                            : bin < peak ? (bin - left) / (peak - left)
                                         : (right - bin) / (right - peak);
      const int64_t index = bin * output.shape()[1] + band;
      if (output.type() == ElementType::kFloat32) {
        output.mutable_data<float>()[index] = static_cast<float>(weight);
      } else {
        cpu::Convert(ElementType::kFloat64, &weight, output.type(),
                     output.mutable_raw() + index * SizeOf(output.type()), 1);
      }
    }
  }
};

}  // namespace tenon::ops
