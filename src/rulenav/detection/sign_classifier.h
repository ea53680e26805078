#pragma once

#include "rulenav/camera/boxes.h"
#include "rulenav/detection/reader_weights.h"
#include "rulenav/inference/network.h"

namespace rulenav {

/// What the classifier makes of one box. Its chances add up to 1.
struct Classification {
  double no_sign = 1;
  double unknown = 0;
  double back = 0;
  std::vector<double> categories;  ///< In the order of the weights'.
  std::optional<Corners> corners;
  std::optional<cv::Rect2d> box;  ///< Closer than the one given.
};

/// Where a sign may be.
struct BoxedPicture {
  Image picture;
  cv::Rect2d box;
};

/// The built-in classifier. Safe to share between threads. The weights must outlive it.
class SignClassifier {
 public:
  explicit SignClassifier(const ReaderWeights& weights);

  Classification classify(const Image& picture, const cv::Rect2d& box) const;
  /// Sooner than one by one.
  std::vector<Classification> classify(std::span<const BoxedPicture> boxes) const;
  std::optional<cv::Rect2d> plate_under(const Image& picture, const cv::Rect2d& sign) const;

 private:
  bool gives_positions() const;
  /// A row for each.
  cv::Mat1f run(std::span<const Image> crops) const;
  Classification classification_of(std::span<const float> output, const cv::Rect& crop,
                                   const Image& picture) const;

  const ReaderWeights* weights_;
  Network network_;
};

}  // namespace rulenav
