#include "ops/cpu/experts/router.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace tenon::cpu {
namespace {

// Twice the jitter that Phi-3.5-MoE was trained with. Files do not store it.
constexpr float kSparseMixerMargin = 0.02F;

// The best comes first, and each has its logit as its weight.
void TopK(int64_t token, std::span<const float> logits,
          std::span<Route> chosen) {
  const int64_t k = std::ssize(chosen);
  for (int64_t expert = 0; expert < std::ssize(logits); ++expert) {
    const float logit = logits[expert];
    int64_t place = std::min(expert, k);
    for (;
         place > 0 && (logit >= chosen[place - 1].weight || std::isnan(logit));
         --place) {
      if (place < k) chosen[place] = chosen[place - 1];
    }
    if (place < k) chosen[place] = {token, expert, logit};
  }
}

void Normalize(std::span<Route> chosen) {
  float sum = 0;
  for (const Route& route : chosen) sum += route.weight;
  if (sum == 0) return;
  for (Route& route : chosen) route.weight /= sum;
}

void Softmax(std::span<const float> logits, bool only_chosen,
             std::span<Route> chosen) {
  const float largest = chosen[0].weight;
  for (Route& route : chosen) route.weight = std::exp(route.weight - largest);
  if (only_chosen) return Normalize(chosen);
  float sum = 0;
  for (const float logit : logits) sum += std::exp(logit - largest);
  for (Route& route : chosen) route.weight /= sum;
}

void SparseMixer(std::span<const float> logits, std::span<Route> chosen) {
  for (size_t i = 0; i < chosen.size(); ++i) {
    const float own = chosen[i].weight;
    float sum = 0;
    for (int64_t expert = 0; expert < std::ssize(logits); ++expert) {
      const float logit = logits[expert];
      const bool is_taken =
          std::ranges::count(chosen.first(i), expert, &Route::expert) > 0;
      const bool is_far =
          (own - logit) / std::max(std::abs(logit), own) > kSparseMixerMargin;
      if (!is_taken && !is_far) sum += std::exp(logit - own);
    }
    chosen[i].weight = 1 / sum;
  }
}

}  // namespace

void Router::Choose(Route* routes, ThreadPool& pool) const {
  constexpr int64_t kCostOfALogit = 8;
  pool.ForEachRange(
      tokens, GrainFor(experts * kCostOfALogit),
      [&](int64_t begin, int64_t end) {
        for (int64_t token = begin; token < end; ++token) {
          const std::span<const float> row(logits + token * experts, experts);
          const std::span<Route> chosen(routes + token * k, k);
          TopK(token, row, chosen);
          if (weights != nullptr) {
            for (Route& route : chosen)
              route.weight = weights[token * experts + route.expert];
            if (normalizes) Normalize(chosen);
          } else if (sparse_mixer) {
            SparseMixer(row, chosen);
          } else {
            Softmax(row, normalizes, chosen);
          }
        }
      });
}

void Router::Group(const Route* routes, Route* grouped, int64_t* ends) const {
  const std::span<const Route> all(routes, tokens * k);
  std::fill_n(ends, experts, 0);
  for (const Route& route : all) ++ends[route.expert];
  std::exclusive_scan(ends, ends + experts, ends, int64_t{0});
  for (const Route& route : all) grouped[ends[route.expert]++] = route;
}

}  // namespace tenon::cpu
