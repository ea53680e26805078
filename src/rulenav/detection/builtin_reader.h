#pragma once

#include "rulenav/detection/sign_classifier.h"
#include "rulenav/detection/sign_finder.h"
#include "rulenav/detection/sign_reader.h"

namespace rulenav {

/// A sign is taken for a restriction only if that is likelier than all else together.
inline constexpr double kLeastChanceOfARestriction = 0.5;

inline bool wants_a_closer_look(const cv::Rect2d& box) {
  constexpr double kPlainPixels = 32;
  return std::min(box.width, box.height) < kPlainPixels;
}

/// A small detector and classifier that need no download. The catalogue must outlive it.
class BuiltinReader final : public SignReader {
 public:
  explicit BuiltinReader(const Catalogue& catalogue,
                         ReaderWeights weights = ReaderWeights::built_in());

  std::vector<SignReading> read(const Image& picture, SightTally& tally) const override;
  std::vector<SignReading> read_street(const Image& view, const ViewHints& hints,
                                       SightTally& tally) const override;
  std::optional<SignReading> read_box(const Image& picture, const cv::Rect2d& box,
                                      SightTally& tally) const override;
  std::vector<ModelUse> models() const override;
  std::string fingerprint() const override { return weights_.fingerprint; }

 private:
  /// `trust` multiplies the odds that the box holds a sign at all.
  std::optional<SignReading> reading_of(const Classification& chances, const cv::Rect2d& box,
                                        double trust) const;
  /// `first` is of the cue's box, in the coordinates of the view.
  std::optional<SignReading> read_cue(const Image& view, const CloseUp& close_up, const Cue& cue,
                                      Classification first) const;
  /// The small ones from close-ups, if there are any.
  void read_cues(const Image& view, const CloseUp& close_up, std::span<const Cue> cues,
                 std::span<std::optional<SignReading>> readings) const;

  ReaderWeights weights_;
  SignFinder finder_;
  SignClassifier classifier_;
  std::vector<const Category*> categories_;  ///< Of the weights. None if the catalogue lacks one.
};

}  // namespace rulenav
