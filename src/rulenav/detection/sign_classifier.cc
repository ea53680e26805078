#include "rulenav/detection/sign_classifier.h"

#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rulenav/camera/simd/levels.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

/// What follows the classes: four corners, the ends of two boxes, and the logit of a plate.
constexpr std::size_t kBoxAt = 8;
constexpr std::size_t kPlateBoxAt = 12;
constexpr std::size_t kPlateAt = 16;
constexpr std::size_t kExtras = 17;
constexpr double kMarginOfFormat1 = 0.1;

cv::Rect pixels_of(const cv::Rect2d& area, const Image& picture) {
  return cv::Rect(cv::Point(area.tl()), cv::Point(area.br())) & cv::Rect({}, picture.size());
}

/// Positions run from -1 to 1 across the crop.
cv::Point2d point_in(const cv::Rect& crop, std::span<const float> position) {
  return {crop.x + crop.width * (position[0] + 1.0) / 2,
          crop.y + crop.height * (position[1] + 1.0) / 2};
}

std::optional<cv::Rect2d> box_in(const cv::Rect& crop, std::span<const float> ends,
                                 const Image& picture) {
  const cv::Rect2d box = cv::Rect2d(point_in(crop, ends), point_in(crop, ends.subspan(2))) &
                         cv::Rect2d({}, cv::Size2d(picture.size()));
  return std::min(box.width, box.height) >= 2 ? std::optional(box) : std::nullopt;
}

}  // namespace

SignClassifier::SignClassifier(const ReaderWeights& weights)
    : weights_(&weights), network_(weights.folder / "classifier.onnx", weights.classifier) {}

bool SignClassifier::gives_positions() const { return weights_->format >= kReaderFormatVersion; }

cv::Mat1f SignClassifier::run(std::span<const Image> crops) const {
  const int side = weights_->crop;
  const int count = static_cast<int>(crops.size());
  Image fitted(count * side, side);
  for (int i = 0; i < count; ++i) {
    cv::resize(crops[i], fitted.rowRange(i * side, (i + 1) * side), {side, side}, 0, 0,
               std::min(crops[i].cols, crops[i].rows) > side ? cv::INTER_AREA : cv::INTER_LINEAR);
  }
  const std::vector<float> output = network_.run_stacked(
      toned(fitted, std::span(weights_->tone).first<256>(), fitted.size()), count);
  if (output.size() !=
      count * (weights_->categories.size() + (gives_positions() ? 3 + kExtras : 2))) {
    Source{weights_->folder / "classifier.onnx"}.fail("its classes are not those of reader.json",
                                                      "Run `./run train` again");
  }
  return cv::Mat(output, true).reshape(1, count);
}

Classification SignClassifier::classify(const Image& picture, const cv::Rect2d& box) const {
  return classify(std::array{BoxedPicture{picture, box}}).front();
}

std::vector<Classification> SignClassifier::classify(std::span<const BoxedPicture> boxes) const {
  std::vector<cv::Rect> areas;
  std::vector<Image> crops;
  for (const auto& [picture, box] : boxes) {
    const cv::Point2d margin =
        gives_positions() ? weights_->margin * std::max(box.width, box.height) * cv::Point2d(1, 1)
                          : kMarginOfFormat1 * cv::Point2d(box.size());
    areas.push_back(pixels_of({box.tl() - margin, box.br() + margin}, picture));
    if (!areas.back().empty()) crops.push_back(picture(areas.back()));
  }
  std::vector<Classification> results(boxes.size());
  if (crops.empty()) return results;
  const cv::Mat1f outputs = run(crops);
  for (int row = 0; const auto [result, area, boxed] : std::views::zip(results, areas, boxes)) {
    if (!area.empty())
      result = classification_of(std::span(outputs[row++], outputs.cols), area, boxed.picture);
  }
  return results;
}

Classification SignClassifier::classification_of(std::span<const float> output,
                                                 const cv::Rect& crop, const Image& picture) const {
  const auto logits = output.first(output.size() - (gives_positions() ? kExtras : 0));
  const double highest = std::ranges::max(logits);
  std::vector<double> chances;
  chances.reserve(logits.size());
  for (const float logit : logits)
    chances.push_back(std::exp((logit - highest) / weights_->temperature));
  const double total = std::reduce(chances.begin(), chances.end());
  for (double& chance : chances) chance /= total;

  Classification result{.no_sign = chances[0], .unknown = chances[1]};
  result.categories.assign(chances.end() - std::ssize(weights_->categories), chances.end());
  if (!gives_positions()) return result;
  const auto extras = output.last(kExtras);
  result.back = chances[2];
  Corners& corners = result.corners.emplace();
  for (std::size_t i = 0; i < corners.size(); ++i)
    corners[i] = point_in(crop, extras.subspan(2 * i));
  result.box = box_in(crop, extras.subspan(kBoxAt), picture);
  return result;
}

std::optional<cv::Rect2d> SignClassifier::plate_under(const Image& picture,
                                                      const cv::Rect2d& sign) const {
  const double size = (sign.width + sign.height) / 2;
  const cv::Rect whole(cvRound(centre_of(sign).x - size), cvRound(sign.br().y - size / 2),
                       cvCeil(2 * size), cvCeil(2 * size));
  const cv::Rect crop = pixels_of(whole, picture);
  if (!gives_positions() || crop.empty() || crop.height < 0.8 * size) return std::nullopt;
  // The network knows only whole squares, so one that the picture's edge cuts is filled out.
  Image square;
  cv::copyMakeBorder(picture(crop), square, crop.y - whole.y, whole.br().y - crop.br().y,
                     crop.x - whole.x, whole.br().x - crop.br().x,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  const cv::Mat1f output = run({&square, 1});
  const auto extras = std::span(output[0], output.cols).last(kExtras);
  return extras[kPlateAt] > 0 ? box_in(whole, extras.subspan(kPlateBoxAt), picture) : std::nullopt;
}

}  // namespace rulenav
