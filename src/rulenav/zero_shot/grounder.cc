#include "rulenav/zero_shot/grounder.h"

#include <opencv2/core.hpp>

#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// About the factor that SigLIP learnt for its cosines.
constexpr double kSharpness = 100;

constexpr std::array kNotSigns{"a traffic light",  "a car",
                               "a car's wheel",    "a car's rear light",
                               "a window",         "a door",
                               "a wall",           "a building",
                               "a tree",           "a person",
                               "a street lamp",    "a pole",
                               "a clock",          "a parking meter",
                               "a rubbish bin",    "a shop's signboard",
                               "an advertisement", "the sky",
                               "a road surface",   "the blank grey back of a metal plate"};

/// The mean of the texts' directions.
std::vector<float> embed_all(Siglip& siglip, std::initializer_list<std::string> texts,
                             std::string& fingerprint) {
  cv::Mat sum;
  for (const std::string& text : texts) {
    cv::Mat direction;
    cv::normalize(siglip.embed(text), direction);
    sum = sum.empty() ? direction : sum + direction;
    fingerprint = fingerprint_of({fingerprint, text});
  }
  return sum;
}

}  // namespace

Grounder::Grounder(const Catalogue& catalogue, Siglip& siglip) {
  for (const Category& category : catalogue.categories()) {
    std::string name = category.name;
    std::ranges::replace(name, '-', ' ');
    Candidate& candidate = candidates_.emplace_back(&category);
    for (const Design& design : category.designs) {
      candidate.wordings.push_back(embed_all(
          siglip, {words_for(category, design), formatted("a photo of a {} traffic sign", name)},
          fingerprint_));
    }
  }
  for (const char* thing : kNotSigns) {
    candidates_.push_back(
        {nullptr, {embed_all(siglip, {formatted("a photo of {}", thing)}, fingerprint_)}});
  }
}

std::optional<SignReading> Grounder::rank(std::span<const float> crop) const {
  SignReading best;
  double best_odds = 0;
  double total = 0;
  for (const auto& [category, wordings] : candidates_) {
    // A category counts once, however many designs it has.
    double own = 0;
    for (std::size_t design = 0; design < wordings.size(); ++design) {
      const double odds = std::exp(kSharpness * cosine(crop, wordings[design]));
      own = std::max(own, odds);
      if (odds <= best_odds) continue;
      best_odds = odds;
      best.category = category;
      best.design = category != nullptr ? &category->designs[design] : nullptr;
    }
    total += own;
  }
  if (best.category == nullptr) return std::nullopt;
  best.confidence = best_odds / total;
  return best;
}

}  // namespace rulenav
