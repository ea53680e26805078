#pragma once

#include "rulenav/detection/reader_weights.h"
#include "rulenav/detection/sign_reader.h"
#include "rulenav/inference/network.h"

namespace rulenav {

/// The built-in detector. It finds signs of up to 64 pixels, and larger ones in smaller copies of
/// the picture. Safe to share between threads. The weights must outlive it.
class SignFinder {
 public:
  explicit SignFinder(const ReaderWeights& weights);

  /// The best first. One sign may have several.
  std::vector<Cue> find(const Image& picture) const { return find(picture, {0, picture.rows}); }
  /// Looks for small signs only in these rows.
  std::vector<Cue> find(const Image& picture, cv::Range rows) const;

 private:
  /// Those whose centres lie in `rows` of a copy of the picture, of which it looks at those `seen`.
  std::vector<Cue> find_in(const Image& copy, cv::Range rows, cv::Range seen,
                           cv::Size2d original) const;

  const ReaderWeights* weights_;
  Network network_;
};

}  // namespace rulenav
