#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core/types.hpp>
#include <vector>

namespace rulenav {

/// Top left, top right, bottom right and bottom left. Pixel i reaches from i to i + 1.
using Corners = std::array<cv::Point2d, 4>;

/// Intersection over union.
inline double overlap(const cv::Rect2d& a, const cv::Rect2d& b) {
  return 1 - cv::jaccardDistance(a, b);
}

inline cv::Point2d centre_of(const cv::Rect2d& box) { return (box.tl() + box.br()) / 2; }

/// Sorts things with a `box` by `score`, best first, and keeps at most `count` that no better one
/// overlaps by over `limit`.
template <class Boxed, class Score>
void keep_distinct(std::vector<Boxed>& things, Score score, double limit, std::size_t count) {
  std::ranges::stable_sort(things, std::greater(), score);
  std::vector<Boxed> kept;
  for (const Boxed& thing : things) {
    const auto covers = [&](const Boxed& better) { return overlap(better.box, thing.box) > limit; };
    if (kept.size() < count && std::ranges::none_of(kept, covers)) kept.push_back(thing);
  }
  things = std::move(kept);
}

}  // namespace rulenav
