#pragma once

#include "rulenav/benchmark/signage.h"
#include "rulenav/siting/detail/style.h"
#include "rulenav/streets/intersections.h"

namespace rulenav::siting {

/// Draws places for signs in one style. Each call is one try, which gives one stand, one on each
/// kerb, or none if the streets leave no room where it fell. The style and the stream of random
/// numbers must outlive it.
class Stands {
 public:
  Stands(StreetPlan plan, TrafficSide side, const Style& style, Random& random)
      : plan_(std::move(plan)),
        near_side_(side == TrafficSide::kRight ? 1 : -1),
        style_(&style),
        random_(&random) {}

  /// For those who come into an intersection by that street: before it, over it or beyond it.
  std::vector<Stand> for_arm(const Street& street) const;
  /// Shortly before the end of that street.
  std::vector<Stand> for_roundabout(const Street& street) const;
  /// For those who come to a node by that link.
  std::vector<Stand> for_approach(LinkId approach) const;
  /// By that link, which may have a barrier if it is in mid-block.
  std::vector<Stand> for_closure(LinkId link, bool may_bar) const;
  /// On a kerb at the street's mouth, facing across it.
  std::optional<Stand> corner(const Street& street) const;

 private:
  /// A point of a centre line, and the way that its traffic goes.
  struct Station {
    Vec2 point;
    Heading ahead;
    double kerb;

    Vec2 aside(double metres_right) const {
      return point + world_from_body({metres_right, 0}, ahead);
    }
  };

  static Station station_on(const Street& street, double metres);
  /// So many metres along the links that leave `node` through `via`. Past their end, straight on.
  /// Nothing if that passes a junction, unless it may.
  std::optional<Station> along(NodeId node, NodeId via, double metres, bool past_junctions) const;
  double askew() const;
  /// `side` is 1 for the right, and -1 for the left.
  std::optional<Stand> at_kerb(const Station& station, double side) const;
  std::vector<Stand> at_kerbs(const Station& station, double far_kerb, double both_kerbs) const;
  std::vector<Stand> for_turn_at(const Station& station, bool may_hang) const;
  /// Across the top of a T, for those who come up its stem to this point.
  std::vector<Stand> opposite(const Station& junction) const;

  StreetPlan plan_;
  double near_side_;
  const Style* style_;
  Random* random_;
};

}  // namespace rulenav::siting
