#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "rulenav/core/json.h"
#include "rulenav/core/names.h"

namespace rulenav {

enum class Count : std::uint8_t {
  kSteps,
  kTriggered,   ///< Steps at which the detector found a cue.
  kUnreadable,  ///< Steps with no picture.
  kViews,
  kCues,
  kQuestions,  ///< Put to the VLM, each about one sign and one move.
  kRetried,    ///< Questions whose first answer was of no use.
  kFailed,     ///< Questions that got no usable answer at all.
  kOverruled,  ///< Answers of "safe" against a sign that was read beyond doubt.
};
constexpr Names<9> names_of(Count) {
  return {"steps",         "triggered",   "unreadable", "views",        "cues",
          "vlm_questions", "vlm_retried", "vlm_failed", "vlm_overruled"};
}

enum class SightStage : std::uint8_t {
  kDetector,
  kGrounding,
  kVlm,
  kCamera,  ///< Rendering a view, or cutting it from a photograph.
};
constexpr Names<4> names_of(SightStage) { return {"detector", "grounding", "vlm", "camera"}; }

/// One model and its job, such as "detector".
struct ModelUse {
  std::string job;
  std::string name;
};

/// What a sight that reads pictures has done.
struct SightTally {
  std::vector<ModelUse> models;
  std::array<std::size_t, names_of(Count{}).size()> counts{};
  /// A cached result counts with the time that it first took.
  std::array<double, names_of(SightStage{}).size()> seconds{};

  std::size_t& operator[](Count count) { return counts[std::to_underlying(count)]; }
  std::size_t operator[](Count count) const { return counts[std::to_underlying(count)]; }
  double& operator[](SightStage stage) { return seconds[std::to_underlying(stage)]; }
  double operator[](SightStage stage) const { return seconds[std::to_underlying(stage)]; }
  /// Gives the result of `work`, and adds its time to a stage.
  auto timed(SightStage stage, const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    (*this)[stage] +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
  }
  /// Keeps its own models, if it has any.
  SightTally& operator+=(const SightTally& other);
};

Json to_json(const std::vector<ModelUse>& models);
Json to_json(const SightTally& tally);
SightTally read_tally(const JsonValue& value);

}  // namespace rulenav
