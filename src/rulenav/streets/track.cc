#include "rulenav/streets/track.h"

namespace rulenav {

std::vector<std::optional<Heading>> headings_along(std::span<const LatLng> track,
                                                   const LinkingOptions& options) {
  // A camera that stood still for longer is not followed to its next place.
  constexpr std::ptrdiff_t kLongestHalt = 1000;
  std::vector<std::optional<Heading>> headings;
  for (std::ptrdiff_t i = 0; i < std::ssize(track); ++i) {
    const LocalPlane plane(track[i]);
    const auto neighbour = [&](std::ptrdiff_t step) {
      for (auto j = i + step; j >= 0 && j < std::ssize(track) && std::abs(j - i) <= kLongestHalt;
           j += step) {
        const Vec2 offset = plane.project(track[j]);
        if (offset.length() >= options.min_spacing)
          return offset.length() <= options.max_link ? offset : Vec2();
      }
      return Vec2();
    };
    const Vec2 before = neighbour(-1);
    const Vec2 after = neighbour(1);
    // Where the track turns back, the camera still faces the way it came.
    const Vec2 travel = (dot(before, after) > 0 ? Vec2() : after) - before;
    headings.emplace_back();
    if (travel.length() > 0) headings.back() = Heading(rounded(heading_of(travel).degrees(), 2));
  }
  return headings;
}

}  // namespace rulenav
