#pragma once

#include "rulenav/mapping/street_map.h"

namespace rulenav {

/// One sign in one view.
struct Glimpse {
  Vec2 offset;         ///< Metres right and ahead.
  double rise = 0;     ///< Metres above the camera.
  double frontal = 1;  ///< The cosine between the sign's face and the line of sight.
  Odds odds;
  std::size_t id = 0;
};

/// A StreetMap, for callers who have measured each sign's distance.
class SignTracker {
 public:
  SignTracker(Traveller traveller, const TrackerOptions& options) : map_(traveller, options) {}

  void move(const Motion& motion) { map_.move(motion); }

  void add(std::span<const Glimpse> glimpses) {
    constexpr double kFocalLength = 500;
    Frame frame{.focal_length = kFocalLength};
    for (const Glimpse& glimpse : glimpses) {
      if (glimpse.odds.empty()) continue;
      const Category* category = glimpse.odds.front().category;
      const bool is_arrow = category != nullptr && is_one_way_arrow(category->name);
      const double range = glimpse.offset.length();
      const double height = (is_arrow ? 0.32 : 0.62) / range;
      frame.detections.push_back({.bearing = heading_of(glimpse.offset).degrees(),
                                  .slope = glimpse.rise / range,
                                  .height = height,
                                  .aspect = (is_arrow ? 2.65 : 1) * glimpse.frontal,
                                  .pixels = kFocalLength * height,
                                  .odds = glimpse.odds,
                                  .id = glimpse.id});
    }
    map_.add_frame(frame);
  }

  std::vector<GoverningSign> governing(const Arrival& place) {
    // Its motion has been given to `move`.
    map_.add_place({place.exits, place.way_back,
                    place.motion ? std::optional(Motion{place.motion->exit}) : std::nullopt});
    return map_.governing();
  }

 private:
  StreetMap map_;
};

}  // namespace rulenav
