#include "rulenav/zero_shot/detector.h"

namespace rulenav {

bool is_detector(const StoredModel& model) {
  return model.kind == "detr" || model.kind == "grounding-dino";
}

double usual_threshold(const StoredModel& detector) {
  return detector.kind == "detr" ? 0.05 : 0.34;
}

std::vector<Cue> cues_in(std::span<const float> output, cv::Size picture) {
  std::vector<Cue> cues;
  for (std::size_t row = 0; row + 5 <= output.size(); row += 5) {
    const auto at = [&](std::size_t column) -> double { return output[row + column]; };
    cues.push_back({{(at(0) - at(2) / 2) * picture.width, (at(1) - at(3) / 2) * picture.height,
                     at(2) * picture.width, at(3) * picture.height},
                    at(4)});
  }
  return cues;
}

Detector::Detector(const StoredModel& model, std::optional<double> threshold)
    : network_(model), threshold_(threshold.value_or(usual_threshold(model))) {
  if (is_detector(model)) return;
  throw Error(formatted("{} is a {} model", excerpt(model.title()), model.kind),
              "Name a Grounding DINO or a DETR as the detector");
}

std::vector<Cue> Detector::find(const Image& picture) const {
  constexpr double kSmallestSide = 4;
  std::vector<Cue> cues = cues_in(network_.run(picture).values, picture.size());
  for (Cue& cue : cues) cue.box &= cv::Rect2d({}, cv::Size2d(picture.size()));
  std::erase_if(cues, [&](const Cue& cue) {
    return !(cue.score >= threshold_ && std::min(cue.box.width, cue.box.height) >= kSmallestSide);
  });
  keep_distinct(cues, &Cue::score, 0.5, kMaxCues);
  return cues;
}

}  // namespace rulenav
