#include "rulenav/inject/mpsi_models.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/geometry.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace embedded {
std::string_view vehicle_probe_json();
}

namespace {

/// The strip that the model sees, in degrees: the crop's width, from this pitch to that.
constexpr double kStripWidth = 120;
constexpr double kStripTop = 12;
constexpr double kStripBottom = -48;
/// The ground that is surely road, in metres from the camera. Nearer, there may be its own vehicle.
constexpr double kSeedAside = 1;
constexpr double kSeedNearest = 3;
constexpr double kSeedFarthest = 10;
/// A patch is road if its mean cosine to the few seeds most like it is above this. It was chosen on
/// College Court's panoramas.
constexpr float kRoadCosine = 0.55F;
constexpr int kLikestSeeds = 3;

/// For each patch of the strip.
Mask seeds_of(cv::Size grid, double eye_height) {
  Mask seeds(grid, 0);
  for (int y = 0; y < grid.height; ++y) {
    const double pitch = std::lerp(kStripTop, kStripBottom, (y + 0.5) / grid.height);
    for (int x = 0; x < grid.width && pitch < 0; ++x) {
      const Vec2 ground = (eye_height / std::tan(-pitch * kRadiansPerDegree)) *
                          unit_vector(Heading(kStripWidth * ((x + 0.5) / grid.width - 0.5)));
      if (std::abs(ground.x) < kSeedAside && ground.y > kSeedNearest && ground.y < kSeedFarthest)
        seeds(y, x) = 255;
    }
  }
  return seeds;
}

/// `features` has a row of unit length for each patch.
cv::Mat1f likeness_to_seeds(const cv::Mat1f& features, const Mask& seeds) {
  cv::Mat1f chosen;
  for (int patch = 0; patch < features.rows; ++patch) {
    if (seeds(patch) != 0) chosen.push_back(features.row(patch));
  }
  if (chosen.rows < kLikestSeeds)
    throw Error("from this height no road is in view", "Check --eye-height");
  cv::Mat1f cosines;
  cv::sort(features * chosen.t(), cosines, cv::SORT_EVERY_ROW | cv::SORT_DESCENDING);
  cv::Mat1f likeness;
  cv::reduce(cosines.colRange(0, kLikestSeeds), likeness, 1, cv::REDUCE_AVG);
  return likeness.reshape(1, seeds.rows);
}

/// Above 0 for a patch of a vehicle. `./run vehicle-probe` fits it.
cv::Mat1f vehicle_logits(const cv::Mat1f& features, const Json& probe) {
  const std::vector<float> weights = probe.at("weights");
  return features * cv::Mat1f(weights) + probe.at("bias").get<double>();
}

Mask road_like_the_ground_ahead(const Network& network, const Json& probe, const Image& third,
                                double eye_height) {
  const auto row_at = [](double pitch, int rows) { return cvRound(rows * (0.5 - pitch / 180)); };
  Tensor output = network.run(
      third.rowRange(row_at(kStripTop, third.rows), row_at(kStripBottom, third.rows)).clone());
  const auto patches = static_cast<int>(output.shape.front());
  const int rows = cvRound(std::sqrt(patches / 2));
  const cv::Mat1f features = cv::Mat1f(output.values).reshape(1, patches);
  for (int patch = 0; patch < patches; ++patch)
    cv::normalize(features.row(patch), features.row(patch));
  const cv::Mat1f likeness = likeness_to_seeds(features, seeds_of({2 * rows, rows}, eye_height));

  // Four pixels a degree.
  Mask road(720, 480, uchar{0});
  const cv::Range strip(row_at(kStripTop, road.rows), row_at(kStripBottom, road.rows));
  cv::Mat1f fine;
  cv::resize(likeness, fine, {road.cols, strip.size()});
  Mask found = fine > kRoadCosine;
  if (!probe.is_null()) {
    // A parked vehicle stands on the road, and hides the kerb behind it.
    cv::resize(vehicle_logits(features, probe).reshape(1, rows), fine, fine.size());
    found |= fine > 0;
  }
  // Markings, drains and shadows are holes in the road, and no kerbs.
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(found, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::drawContours(found, outlines, -1, 255, cv::FILLED);
  found.copyTo(road.rowRange(strip));
  road.rowRange(strip.end, road.rows) = 255;
  return road;
}

}  // namespace

decltype(InjectionModels::road_finder) road_finder_of(const StoredModel& model, double eye_height) {
  if (model.kind != "dinov2") return segformer_road_finder(model);
  // The probe holds for one model's features.
  Json probe = parsed_json(embedded::vehicle_probe_json());
  if (probe.at("model") != model.source) probe = nullptr;
  return {model.title(),
          fingerprint_of({model.fingerprint(), json_text(probe), formatted("{}", eye_height)}),
          [network = std::make_shared<Network>(model), probe, eye_height](const Image& third) {
            return road_like_the_ground_ahead(*network, probe, third, eye_height);
          }};
}

}  // namespace rulenav
