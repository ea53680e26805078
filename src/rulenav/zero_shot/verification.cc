#include "rulenav/zero_shot/verification.h"

#include "rulenav/zero_shot/detector.h"

namespace rulenav {
namespace {

double gap_between(const cv::Rect2d& a, const cv::Rect2d& b) {
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.br().x - b.br().x),
                   std::abs(a.br().y - b.br().y)});
}

/// A detector's queries come in no fixed order, so each of the best is paired with its nearest.
Verification compare_cues(std::span<const Cue> own, std::vector<Cue> expected, double threshold) {
  std::ranges::sort(expected, std::greater(), &Cue::score);
  // The box of a query that has found nothing jumps at the slightest change of a pixel.
  const std::size_t found =
      std::ranges::count_if(expected, [&](const Cue& cue) { return cue.score >= threshold; });
  expected.resize(std::clamp(found, 1UZ, kMaxCues));
  double largest = 0;
  std::vector<float> own_scores;
  std::vector<float> expected_scores;
  for (const Cue& cue : expected) {
    const auto gap = [&](const Cue& other) { return gap_between(cue.box, other.box); };
    const Cue nearest = std::ranges::min(own, {}, gap);
    largest = std::max(largest, gap(nearest));
    own_scores.push_back(static_cast<float>(nearest.score));
    expected_scores.push_back(static_cast<float>(cue.score));
  }
  return {.cosine = cosine(own_scores, expected_scores), .box_gap = largest};
}

}  // namespace

std::string Verification::figures() const {
  return formatted("cosine {:.6f}", cosine) +
         (box_gap ? formatted(", boxes within {:.2f} px", *box_gap) : "");
}

Verification verify_model(const StoredModel& model, const Image& picture, Worker& worker) {
  model.check_files();
  const Network network(model);
  const ScratchFolder scratch;
  Json arguments = model.original();
  arguments["image"] = scratch.path() / "picture.png";
  write_image(scratch.path() / "picture.png", picture);
  const std::vector<float> expected =
      worker.call("networks.reference_output", arguments,
                  "run the original of " + excerpt(model.title()), "Check that it is still there");
  const std::vector<float> own = network.run(picture).values;
  Verification result{cosine(own, expected)};
  if (is_detector(model)) {
    result = compare_cues(cues_in(own, picture.size()), cues_in(expected, picture.size()),
                          usual_threshold(model));
  }
  result.device = network.device();
  if (!(result.cosine >= kLeastAgreement && result.box_gap.value_or(0) <= kLargestBoxGap)) {
    throw Error(formatted("the export of {} differs from the original ({})", excerpt(model.title()),
                          result.figures()),
                "Run `rulenav models pull` with its name and --again");
  }
  return result;
}

}  // namespace rulenav
