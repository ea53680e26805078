#include "rulenav/detection/sign_reader.h"

#include <ranges>

namespace rulenav {
namespace {

/// A box that ends within so many pixels of the first corner is in shares of the picture.
constexpr double kLargestShare = 2;

// These were set on photographs that may be trained or validated on, and on cropped copies.

/// A box that comes within so many pixels of the picture's edge is cut by it.
constexpr double kAtTheEdge = 1;
/// What is smaller, in pixels, or less likely to be a sign of any kind, is taken for clutter.
constexpr double kSmallestCutSign = 16;
constexpr double kLeastChanceOfACutSign = 0.3;

std::optional<std::string_view> edge_at(const cv::Rect2d& box, cv::Size picture) {
  if (box.x < kAtTheEdge) return "left";
  if (box.br().x > picture.width - kAtTheEdge) return "right";
  if (box.y < kAtTheEdge) return "top";
  if (box.br().y > picture.height - kAtTheEdge) return "bottom";
  return std::nullopt;
}

}  // namespace

std::vector<cv::Rect2d> boxes_of(const std::vector<SignReading>& signs) {
  return {std::from_range, signs | std::views::transform(&SignReading::box)};
}

bool is_in_shares(const cv::Rect2d& box) {
  return std::max(box.br().x, box.br().y) <= kLargestShare;
}

void check_boxes(const std::vector<SignReading>& signs) {
  for (const SignReading& sign : signs) {
    const cv::Point2d end = sign.box.br();
    if (sign.box.width > 0 && sign.box.height > 0 && !is_in_shares(sign.box)) continue;
    throw Error(formatted("the reader gave the box {:g}, {:g}, {:g}, {:g}", sign.box.x, sign.box.y,
                          end.x, end.y),
                "Give x0, y0, x1 and y1 in pixels, not as shares of the picture");
  }
}

std::optional<std::string> why_cut_off(const SignReading& sign, cv::Size picture) {
  // A reader without odds cannot say how likely it is, so its word is taken.
  double chance = sign.odds.empty() ? 1 : 0;
  for (const Guess& guess : sign.odds) chance += guess.chance;
  const auto edge = edge_at(sign.box, picture);
  if (!edge || sign.back || chance < kLeastChanceOfACutSign ||
      std::max(sign.box.width, sign.box.height) < kSmallestCutSign) {
    return std::nullopt;
  }
  return formatted("a sign is cut off by the picture's {} edge, and what is left reads as {}",
                   *edge, name_or_unknown(sign.category));
}

}  // namespace rulenav
