#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "rulenav/camera/boxes.h"
#include "rulenav/camera/image.h"
#include "rulenav/detection/tally.h"
#include "rulenav/rules/odds.h"

namespace rulenav {

/// Something in a picture that may be a sign.
struct Cue {
  cv::Rect2d box;
  double score = 0;
};

/// Gives an area of a picture at its camera's full resolution, which is a whole multiple of the
/// picture's. Safe to share between threads.
using CloseUp = std::function<Image(const cv::Rect& area)>;
/// Prepares the close-ups of one picture, which may cost as much as many of them.
using Zoom = std::function<CloseUp()>;

/// What a camera offers beside its picture. A reader may ignore it.
struct ViewHints {
  Zoom zoom;
  bool level = false;  ///< The horizon is the middle row, so small signs lie near that.
};

/// One sign in a picture. It points into the reader's catalogue.
struct SignReading {
  cv::Rect2d box;
  const Category* category = nullptr;  ///< None if it is unknown, or was not read.
  const Design* design = nullptr;      ///< The category's likeliest.
  double confidence = 0;
  /// From a reader whose confidence is calibrated. Empty from any other.
  Odds odds;
  /// Of the smallest upright rectangle round its face, such as the square round a disc.
  std::optional<Corners> corners;
  /// A supplementary plate that hangs under it, and was not read.
  std::optional<cv::Rect2d> plate;
  bool back = false;  ///< It faces away, and so has no category.
  int detail = 1;     ///< It was read in a close-up with this many times the picture's pixels.

  /// Found, but put to no classifier.
  bool is_unread() const { return category == nullptr && odds.empty(); }
};

/// The shorter side of the largest sign that is likelier to be what it was read as than not, in
/// pixels; 0 if there is none.
inline double largest_plain_sign(const std::vector<SignReading>& signs) {
  constexpr double kPlain = 0.5;
  double side = 0;
  for (const SignReading& sign : signs) {
    if (sign.category != nullptr && sign.confidence >= kPlain)
      side = std::max(side, std::min(sign.box.width, sign.box.height));
  }
  return side;
}

std::vector<cv::Rect2d> boxes_of(const std::vector<SignReading>& signs);

/// Whether a box seems to run from 0 to 1 across the picture, and not to be in pixels.
bool is_in_shares(const cv::Rect2d& box);

/// Refuses such boxes, and empty ones. They are too small to count, and would pass for no sign.
void check_boxes(const std::vector<SignReading>& signs);

/// Names a sign that the picture's edge cuts. What is left of it may read as another, so its
/// category is no ground for allowing a move.
std::optional<std::string> why_cut_off(const SignReading& sign, cv::Size picture);

/// Finds and names signs. Safe to share between threads.
class SignReader {
 public:
  virtual ~SignReader() = default;

  /// The best first.
  virtual std::vector<SignReading> read(const Image& picture, SightTally& tally) const = 0;
  virtual std::vector<SignReading> read_street(const Image& view, const ViewHints& /*hints*/,
                                               SightTally& tally) const {
    return read(view, tally);
  }
  /// Nothing if what the box holds is no sign.
  virtual std::optional<SignReading> read_box(const Image& picture, const cv::Rect2d& box,
                                              SightTally& tally) const = 0;

  virtual std::vector<ModelUse> models() const = 0;
  /// Of all that its readings depend on but the catalogue.
  virtual std::string fingerprint() const = 0;
};

}  // namespace rulenav
